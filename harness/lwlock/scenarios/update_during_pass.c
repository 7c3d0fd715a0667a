/*
 * Backend 0 releases while backend 2 waits until the lock is free. Backend 1 may get in at once and
 * update the variable, which wakes such waiters too. Backend 2 queues once at most, and nobody else
 * does at all, so a post that is left over is a second wakeup for one enqueue.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#define IMBALANCE_VIOLATES WokenOnce
#include "oracles.h"

void scenario_backend(int me)
{
    if (me == 0) {
        release(me, 0, MODE_EXCLUSIVE);
    } else if (me == 2) {
        if (subject_acquire_or_wait(me, 0, MODE_EXCLUSIVE))
            use(me, 0, MODE_EXCLUSIVE);
    } else if (subject_conditional_acquire(me, 0, MODE_EXCLUSIVE)) {
        enter(me, 0, MODE_EXCLUSIVE);
        subject_update_var(me, 0, 1);
        release(me, 0, MODE_EXCLUSIVE);
    }
}
