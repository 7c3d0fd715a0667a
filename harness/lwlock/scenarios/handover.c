/*
 * Backend 0 holds every lock and releases them in turn. The others ask for each in turn, in the
 * mode WANTED.
 *
 * With two locks and a stray post, a sleeper can leave the first lock's queue without waiting for
 * its waker's post, and join the second's. That is what LWLockWakeup's write barrier is for.
 *
 * With RELEASERS = 2, backend 1 releases the second lock, so that two wakers use the sleeper's
 * slot.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

#ifndef RELEASERS
#define RELEASERS 1
#endif

void scenario_backend(int me)
{
    for (int lock = 0; lock < LOCKS; lock++) {
        if (me == lock % RELEASERS)
            release(me, lock, MODE_EXCLUSIVE);
        else if (me >= RELEASERS)
            acquire_and_use(me, lock, WANTED);
    }
}
