/* See ../engine.h. */
void stepper_note(const char *text, STEPPER_SITE_PARAMETERS);
void engine_give_way(void);
void engine_give_way_after_write(void);

/* While on, this backend gives way just before each atomic read-modify-write, and counts it. */
void engine_give_way_before_updates(bool on);
int engine_updates(int b);

/* Adds a figure to the check's result. */
void engine_measure(const char *name, int value);

#define engine_note(text) stepper_note(text, STEPPER_SITE)
