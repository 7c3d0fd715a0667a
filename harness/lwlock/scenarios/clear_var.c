/*
 * Backend 0 holds the lock, and releases it with a new value in the variable. The others wait on
 * the old value. They may see the new one or a free lock, but not a free lock with the old value.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

void scenario_backend(int me)
{
    if (me == 0) {
        leave(0, MODE_EXCLUSIVE);
        subject_release_clear_var(me, 0, 1);
    } else {
        wait_for_var(me);
        ORACLE(WaitForVarSeesHolder, subject_read_var(0) == 1, "LWLockWaitForVar returned early");
    }
}
