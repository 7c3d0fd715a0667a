/*
 * For GenMC. While backend 0 is waking backend 1, backend 2 can take the lock and backend 3 queue
 * for it, so the waker meets a waiter that it had not seen. Whoever gets the lock keeps it.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#define ENDS_WAITING
#include "oracles.h"

static lp_semaphore taken_again;

void scenario_backend(int me)
{
    if (me == 0) {
        release(me, 0, MODE_EXCLUSIVE);
    } else if (me == 1) {
        subject_acquire_or_wait(me, 0, MODE_EXCLUSIVE);
    } else if (me == 2) {
        if (subject_conditional_acquire(me, 0, MODE_EXCLUSIVE))
            port_sem_post(&taken_again);
    } else {
        port_sem_wait(&taken_again);
        acquire(me, 0, MODE_EXCLUSIVE);
    }
}
