/*
 * Backend 0 holds the lock, and releases it with a new value in the variable. The others wait on
 * the old value. They may see the new one or a free lock, but neither before the release begins.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

static _Atomic uint32_t releasing;

void scenario_backend(int me)
{
    uint64_t value = 0;

    if (me == 0) {
        leave(0, MODE_EXCLUSIVE);
        port_store(&releasing, 1);
        subject_release_clear_var(me, 0, 1);
    } else {
        bool found_free = subject_wait_for_var(me, 0, 0, &value);

        port_fence(ORDER_FULL); /* the call is no barrier, as PostgreSQL documents */
        ORACLE(WaitForVarSeesHolder, port_load(&releasing), "LWLockWaitForVar returned too early");
        ORACLE(WaitForVarSeesHolder, found_free || value == 1,
               "LWLockWaitForVar returned the wrong value");
    }
}
