/*
 * For GenMC. Backend 0 wakes backend 1, gets back in before it, and releases with a new value in the
 * variable. That release wakes nobody, as a wakeup is outstanding. Backend 1 then takes the lock and
 * keeps it, so a variable waiter that finds it held has to see the new value for itself.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

static lp_semaphore waiter_may_start, waiter_returned;
static bool taken_again;

void scenario_backend(int me)
{
    if (me == 0) {
        subject_release(me, 0, MODE_EXCLUSIVE);
        taken_again = subject_conditional_acquire(me, 0, MODE_EXCLUSIVE);
        port_sem_post(&waiter_may_start);
        if (taken_again)
            subject_release_clear_var(me, 0, 1);
    } else if (me == 1) {
        subject_acquire(me, 0, MODE_EXCLUSIVE);
        port_sem_wait(&waiter_returned);
        subject_release(me, 0, MODE_EXCLUSIVE);
    } else {
        port_sem_wait(&waiter_may_start);
        if (taken_again)
            wait_for_var(me);
        port_sem_post(&waiter_returned);
    }
}
