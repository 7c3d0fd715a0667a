/*
 * Backend 1 takes the lock shared while it holds it shared. Backend 0 starts as a reader, leaves,
 * and asks for the lock exclusive.
 */
#define HELD_AT_START MODE_SHARED
#define STUCK_VIOLATES SharedTwiceReturns
#include "oracles.h"

void scenario_backend(int me)
{
    if (me == 0) {
        release(me, 0, MODE_SHARED);
        acquire_and_use(me, 0, MODE_EXCLUSIVE);
    } else {
        acquire(me, 0, MODE_SHARED);
        acquire_and_use(me, 0, MODE_SHARED);
        release(me, 0, MODE_SHARED);
    }
}
