/* For a scenario that holds many cases. stepping.py has the other side. */
#include "engine.h"

#include <string.h>

extern char **environ;
extern uint64_t passes_begun;

static inline const char *chosen_case(void)
{
    char **variable = environ;

    while (strncmp(*variable, "CASE=", 5))
        variable++;
    return *variable + 5;
}

static inline void note_outcome(const char *outcome)
{
    engine_measure(outcome, passes_begun);
}

/* With TWO_SIDES, CASE(name, first, second) gives the statement that each of two backends runs. */
#ifdef TWO_SIDES
#define CASE(name, first, second)                                                                  \
    if (!strcmp(chosen, name)) {                                                                   \
        if (me == 0) {                                                                             \
            first;                                                                                 \
        } else {                                                                                   \
            second;                                                                                \
        }                                                                                          \
        return;                                                                                    \
    }

static const char *chosen;

void scenario_setup(void)
{
    chosen = chosen_case();
}

void scenario_finish(void)
{
}

void scenario_stuck(void)
{
    port_fail("NoHang", "a backend waits for ever");
}
#endif
