/*
 * For a lock in which a variable waiter asks its own lwWaiting whether it has queued. That flag
 * must not be left over from the slot's memory, or from a swap that failed. The variable never
 * changes, and backend 0 ends with the lock free, so the waiter has to return.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#define STUCK_VIOLATES NoStaleFlag
#define ANY_ENDING
#include "oracles.h"

void scenario_backend(int me)
{
    uint64_t value;

    if (me == 0) {
        release(me, 0, MODE_EXCLUSIVE);
        subject_acquire(me, 0, MODE_EXCLUSIVE);
        subject_release_clear_var(me, 0, 0);
        acquire_and_use(me, 0, MODE_EXCLUSIVE);
    } else {
        if (LOCKS_FIRST)
            acquire_and_use(me, 0, MODE_EXCLUSIVE);
        subject_wait_for_var(me, 0, 0, &value);
    }
}
