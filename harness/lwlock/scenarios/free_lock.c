/* On a lock that has no exclusive holder, LWLockWaitForVar says so, whatever the variable has. */
#include "oracles.h"

static void wait_on_each_value(int me)
{
    for (uint64_t oldval = 0, newval; oldval < 2; oldval++)
        ORACLE(WaitForVarSeesHolder, subject_wait_for_var(me, 0, oldval, &newval),
               "LWLockWaitForVar called a free lock held");
}

void scenario_backend(int me)
{
    wait_on_each_value(me);
    acquire(me, 0, MODE_SHARED);
    wait_on_each_value(me);
    release(me, 0, MODE_SHARED);
}
