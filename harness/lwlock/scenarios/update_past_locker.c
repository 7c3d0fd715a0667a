/*
 * A locker and a variable waiter share the queue. The holder updates the variable, and releases
 * only once the waiter has returned. So the update must reach the one and not forget the other.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

static lp_semaphore waiter_returned;

void scenario_backend(int me)
{
    if (me == 0) {
        subject_update_var(me, 0, 1);
        port_sem_wait(&waiter_returned);
        release(me, 0, MODE_EXCLUSIVE);
    } else if (me == 1) {
        acquire_and_use(me, 0, MODE_EXCLUSIVE);
    } else {
        ORACLE(WaitForVarSeesHolder, !wait_for_var(me), "LWLockWaitForVar called a held lock free");
        port_sem_post(&waiter_returned);
    }
}
