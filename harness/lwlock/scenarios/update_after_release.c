/*
 * The holder releases, gets back in, updates the variable, and keeps the lock. A waiter may find
 * the lock free in between, but must not sleep on the old value. Only that is judged.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#define NEVER_RELEASED
#define ANY_ENDING
#include "oracles.h"

void scenario_backend(int me)
{
    if (me == 0) {
        release(me, 0, MODE_EXCLUSIVE);
        acquire(me, 0, MODE_EXCLUSIVE);
        subject_update_var(me, 0, 1);
    } else {
        wait_for_var(me);
    }
}
