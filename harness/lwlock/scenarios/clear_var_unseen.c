/*
 * For GenMC. A locker has been woken and has yet to retry, so the holder's release with a new value
 * in the variable may wake nobody. The holder then takes the lock again and keeps it, and a
 * variable waiter that finds it held has to see the new value for itself.
 *
 * GenMC cannot finish this with the woken locker as a third backend. So all that there is of it is
 * the flag that its waker cleared, RELEASE_OK, and the subject has to be a lock of c_ref.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#define ANY_ENDING
#include "oracles.h"

#ifndef RELEASE_OK /* GenMC has the lock in the same unit, and so has this already */
#include "../../../c_ref/lwlock/word.h"
#endif

static lp_semaphore locker_was_woken;

void scenario_backend(int me)
{
    if (me == 0) {
        port_fetch_and(&((lp_lwlock *)subject_lock(0))->state, ~RELEASE_OK, ORDER_FULL);
        port_sem_post(&locker_was_woken);
        subject_release_clear_var(me, 0, 1);
        subject_acquire(me, 0, MODE_EXCLUSIVE);
    } else {
        port_sem_wait(&locker_was_woken);
        wait_for_var(me);
    }
}
