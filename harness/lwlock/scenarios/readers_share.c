/* Backend 0 holds the lock shared throughout. No way of asking to join it may fail or wait. */
#define HELD_AT_START MODE_SHARED
#define NEVER_RELEASED
#define STUCK_VIOLATES ReadersShare
#include "oracles.h"

void scenario_backend(int me)
{
    if (me == 0)
        return;
    acquire_and_use(me, 0, MODE_SHARED);
    ORACLE(ReadersShare, subject_conditional_acquire(me, 0, MODE_SHARED), "a reader was refused");
    use(me, 0, MODE_SHARED);
    ORACLE(ReadersShare, subject_acquire_or_wait(me, 0, MODE_SHARED), "a reader was refused");
    use(me, 0, MODE_SHARED);
}
