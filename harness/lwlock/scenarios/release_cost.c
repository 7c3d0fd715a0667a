/*
 * For a directed run. Counts the atomic read-modify-writes of one release, failed swaps included,
 * while WAITERS readers sleep. Any further backends interfere: just before each of those operations
 * one more of them asks for the lock in the mode ARRIVING, and keeps it if it gets it.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

/* What the stock lock needs: free the lock, take the wait list, and unlock that. */
#ifndef STOCK_COST
#define STOCK_COST 3
#endif

static bool released;

void scenario_backend(int me)
{
    if (me == 0) {
        engine_give_way();
        engine_give_way_before_updates(true);
        release(me, 0, MODE_EXCLUSIVE);
        engine_give_way_before_updates(false);
        released = true;
        engine_measure("atomic_operations", engine_updates(me));
        ORACLE(ReleaseCostIsConstant, engine_updates(me) <= STOCK_COST,
               "the release took more than three atomic operations");
    } else if (me <= WAITERS) {
        acquire_and_use(me, 0, MODE_SHARED);
    } else {
        while (!released && engine_updates(0) < me - WAITERS)
            engine_give_way();
        acquire(me, 0, ARRIVING);
        while (!released)
            engine_give_way();
        release(me, 0, ARRIVING);
    }
}
