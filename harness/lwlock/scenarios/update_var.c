/*
 * Backend 0 holds the lock and updates its variable; the others wait for that. The holder does not
 * release, since a release would rescue a waiter that had missed the update.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#define NEVER_RELEASED
#include "oracles.h"

static unsigned written_before_update;

void scenario_backend(int me)
{
    if (me == 0) {
        written_before_update = 1;
        subject_update_var(me, 0, 1);
    } else {
        ORACLE(WaitForVarSeesHolder, !wait_for_var(me), "LWLockWaitForVar called a held lock free");
        ORACLE(WaitForVarSeesHolder, written_before_update, "the update overtook an earlier write");
    }
}
