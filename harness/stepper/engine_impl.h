/* See ../engine.h. */
void stepper_note(const char *text, STEPPER_SITE_PARAMETERS);
void engine_give_way(void);
void engine_give_way_after_write(void);

#define engine_note(text) stepper_note(text, STEPPER_SITE)
