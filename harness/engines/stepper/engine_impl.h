/* See harness/engine.h. */
void stepper_note(const char *text, const stepper_site *at);
void stepper_landmark(const char *text, const stepper_site *at);
void engine_act_as(int b);
void engine_exit(void);
void *engine_allocate(size_t size, size_t alignment);
void engine_give_way(void);
void engine_give_way_after_write(void);

/* While on, this backend gives way just before each atomic read-modify-write, and counts it. */
void engine_give_way_before_updates(bool on);
int engine_updates(int b);

/*
 * For a scenario that is compared with a spec. It defines scenario_show, which calls engine_show
 * with each NAME=VALUE of the visible state. engine_event labels the step under way; its format may
 * use the number and then the words. engine_choose ends a step, and every result is explored.
 */
void scenario_show(void) __attribute__((weak));
void engine_show(const char *format, ...);
void engine_event(const char *format, int number, const char *first, const char *second);
int engine_choose(int choices);

/* The stepper is compiled apart, so a scenario with its own HANG_VIOLATES returns it from this. */
const char *scenario_hang_violates(void);

/* Outside a search, no step ends from +1 to -1, so this backend must not wait. */
void engine_unbroken(int change);

/* If it is defined: whether b does just what b - 1 does, so that b need never start first. */
bool scenario_same_as_last(int b) __attribute__((weak));

/* For the setup. A semaphore's `taken` is otherwise 0, so that states do not differ by their past.
 */
void engine_count_takes(void);

/* Adds a figure to the check's result. */
void engine_measure(const char *name, int value);

#define engine_note(text) stepper_note(text, STEPPER_SITE(0))
#define engine_landmark(text) stepper_landmark(text, STEPPER_SITE(0))
