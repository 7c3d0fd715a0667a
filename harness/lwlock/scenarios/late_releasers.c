/*
 * For a directed run. All but two backends take the lock exclusive, free it, and are held back
 * before they can wake anyone. The last backend then takes it and keeps it. One by one the others
 * finish their releases, which wakes every reader so far to try again, and turn reader themselves.
 *
 * That makes about n * n failed shared attempts under one exclusive holder. "Freed" is judged by
 * the first write of LWLockRelease, so nothing here knows the word's layout.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

#define FIRST_READER 1
#define HOLDER (BACKENDS - 1)

void scenario_backend(int me)
{
    if (me == FIRST_READER) {
        /* Queues at once, so that every release below has a waiter to think of. */
        acquire_and_use(me, 0, MODE_SHARED);
        return;
    }
    engine_give_way();
    if (me != 0)
        acquire(me, 0, MODE_EXCLUSIVE);
    if (me == HOLDER) {
        engine_give_way();
        release(me, 0, MODE_EXCLUSIVE);
    } else {
        engine_give_way_after_write();
        release(me, 0, MODE_EXCLUSIVE);
        acquire_and_use(me, 0, MODE_SHARED);
    }
}
