/* A waiter that LWLockReleaseClearVar lets go, in either way, sees what the holder wrote before. */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

static unsigned written_before_clear;

void scenario_backend(int me)
{
    if (me == 0) {
        written_before_clear = 1;
        leave(0, MODE_EXCLUSIVE);
        subject_release_clear_var(me, 0, 1);
    } else {
        wait_for_var(me);
        ORACLE(WaitForVarSeesHolder, subject_read_var(0) == 1, "LWLockWaitForVar returned early");
        port_fence(ORDER_ACQUIRE);
        ORACLE(WaitForVarSeesHolder, written_before_clear,
               "the new value overtook an earlier write");
    }
}
