/* For a scenario in which backend n runs the statements PROGRAM_n. Define their words first. */
#include "engine.h"

void scenario_backend(int me)
{
    _Static_assert(BACKENDS >= 2 && BACKENDS <= 4, "there are two to four programs");
    if (me == 0) {
        PROGRAM_0
    } else if (me == 1) {
        PROGRAM_1
#if BACKENDS > 2
    } else if (me == 2) {
        PROGRAM_2
#endif
#if BACKENDS > 3
    } else {
        PROGRAM_3
#endif
    }
}

#if defined(REDUCED) || defined(SYMMETRIC)
#define SAME(a, b) (__builtin_strcmp(ENGINE_STRING(a), ENGINE_STRING(b)) == 0)

bool scenario_same_as_last(int b)
{
    return (b == 1 && SAME(PROGRAM_0, PROGRAM_1)) || (b == 2 && SAME(PROGRAM_1, PROGRAM_2)) ||
           (b == 3 && SAME(PROGRAM_2, PROGRAM_3));
}
#endif
