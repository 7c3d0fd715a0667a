/*
 * The holder wakes a reader, gets back in before it, and releases with a new value in the variable.
 * The reader keeps the lock until the variable waiter has returned. So that second release must
 * wake the waiter, though the first wakeup is still outstanding.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

static lp_semaphore waiter_returned;

void scenario_backend(int me)
{
    if (me == 0) {
        release(me, 0, MODE_EXCLUSIVE);
        acquire(me, 0, MODE_EXCLUSIVE);
        leave(0, MODE_EXCLUSIVE);
        subject_release_clear_var(me, 0, 1);
    } else if (me == 1) {
        acquire(me, 0, MODE_SHARED);
        port_sem_wait(&waiter_returned);
        release(me, 0, MODE_SHARED);
    } else {
        wait_for_var(me);
        port_sem_post(&waiter_returned);
    }
}
