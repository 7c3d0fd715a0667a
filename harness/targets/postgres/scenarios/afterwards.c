/*
 * Whatever flags the last call leaves, the lock must work as a new one would. So after each mix of
 * calls, when all have returned, one more backend sleeps on the lock and must be woken.
 */
#include "turns.h"

static lp_semaphore returned, last_round;

void scenario_backend(int me)
{
    _Static_assert(BACKENDS == 3, "a case is a pair of calls");
    int chosen = pick_case(me, CALLS * CALLS);

    contend(me, me == 1 ? chosen % CALLS : chosen / CALLS);
    if (me > 0) {
        port_sem_post(&returned);
    } else {
        for (int b = 1; b < BACKENDS; b++)
            port_sem_wait(&returned);
        acquire(me, 0, MODE_EXCLUSIVE);
        port_sem_post(&last_round);
        let_others_run();
        release(me, 0, MODE_EXCLUSIVE);
    }
    if (me == 1) {
        port_sem_wait(&last_round);
        acquire_and_use(me, 0, MODE_EXCLUSIVE);
    }
}
