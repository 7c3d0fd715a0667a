/*
 * Backend 0 holds three locks, asks what it holds, and lets go of one and then of all. Meanwhile
 * backend 1 tries for lock 0 without waiting, in each mode, or else is asleep on it. A shared hold
 * is taken twice, so that the first release leaves a holder.
 */
#include "turns.h"

enum { TRY_SHARED, TRY_EXCLUSIVE, SLEEP, CASES };

static lp_semaphore asleep;

void scenario_before_sleep(int me)
{
    (void)me;
    port_sem_post(&asleep);
}

void scenario_backend(int me)
{
    int chosen = pick_case(me, CASES);
    subject_mode held = chosen == TRY_SHARED ? MODE_EXCLUSIVE : MODE_SHARED;
    subject_mode wanted = chosen == TRY_SHARED ? MODE_SHARED : MODE_EXCLUSIVE;

    if (me == 0) {
        subject_acquire(me, 1, MODE_EXCLUSIVE);
        subject_acquire(me, 2, MODE_EXCLUSIVE);
        acquire(me, 0, held);
        if (held == MODE_SHARED)
            acquire(me, 0, held);
        start_others();
        if (chosen == SLEEP)
            port_sem_wait(&asleep);
        subject_release(me, 2, MODE_EXCLUSIVE);
        if (chosen != SLEEP)
            subject_require_held(me, 1 << 0 | 1 << 1, held == MODE_SHARED);
        leave(0, held);
        subject_release_all(me);
    } else if (chosen == SLEEP) {
        acquire_and_use(me, 0, wanted);
    } else if (subject_conditional_acquire(me, 0, wanted)) {
        subject_require_held(me, 1 << 0, wanted == MODE_SHARED);
        use(me, 0, wanted);
    } else {
        subject_require_held(me, 0, 0);
    }
}
