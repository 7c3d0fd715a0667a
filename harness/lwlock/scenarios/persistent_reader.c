/*
 * For a directed run. Backend 0 keeps the lock exclusive through ROUNDS updates of its variable.
 * Backend 1 asks for it shared as often, with each call that can come back empty-handed.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

void scenario_backend(int me)
{
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        if (me == 0) {
            engine_give_way();
            if (round < ROUNDS)
                subject_update_var(me, 0, round);
        } else {
            if (subject_conditional_acquire(me, 0, MODE_SHARED))
                use(me, 0, MODE_SHARED);
            if (subject_acquire_or_wait(me, 0, MODE_SHARED))
                use(me, 0, MODE_SHARED);
        }
    }
    if (me == 0)
        release(me, 0, MODE_EXCLUSIVE);
}
