/*
 * Backend 0 holds the lock and updates its variable; the others wait for that. The holder does not
 * release, since a release would rescue a waiter that had missed the update.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#define NEVER_RELEASED
#define STUCK_VIOLATES NoMissedUpdate
#include "oracles.h"

void scenario_backend(int me)
{
    uint64_t value = 0;

    if (me == 0) {
        subject_update_var(me, 0, 1);
    } else {
        bool found_free = subject_wait_for_var(me, 0, 0, &value);

        ORACLE(WaitForVarSeesHolder, !found_free, "LWLockWaitForVar called a held lock free");
        ORACLE(WaitForVarSeesHolder, value == 1, "LWLockWaitForVar returned the wrong value");
    }
}
