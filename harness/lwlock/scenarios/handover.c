/*
 * Backend 0 holds every lock and releases them in turn. The others ask for each in turn, in the
 * mode WANTED.
 *
 * With two locks and a stray post, a sleeper can leave the first lock's queue without waiting for
 * its waker's post, and join the second's. That is what LWLockWakeup's write barrier is for.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

void scenario_backend(int me)
{
    for (int lock = 0; lock < LOCKS; lock++) {
        if (me == 0)
            release(me, lock, MODE_EXCLUSIVE);
        else
            acquire_and_use(me, lock, WANTED);
    }
}
