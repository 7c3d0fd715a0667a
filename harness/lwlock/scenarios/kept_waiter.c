/*
 * For a directed run. A release finds a reader, a writer and a reader queued, and picks the
 * readers. Just before its atomic update number ARRIVE_AT two more writers ask, and at least one of
 * them queues behind the second reader. The release must link the writer that it kept to that one.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

enum { RELEASER, FIRST_READER, KEPT, SECOND_READER };

static bool released;

void scenario_backend(int me)
{
    if (me == RELEASER) {
        engine_give_way();
        engine_give_way_before_updates(true);
        release(me, 0, MODE_EXCLUSIVE);
        released = true;
    } else if (me <= SECOND_READER) {
        acquire_and_use(me, 0, me == KEPT ? MODE_EXCLUSIVE : MODE_SHARED);
    } else {
        while (!released && engine_updates(RELEASER) < ARRIVE_AT)
            engine_give_way();
        acquire(me, 0, MODE_EXCLUSIVE);
        while (!released)
            engine_give_way();
        release(me, 0, MODE_EXCLUSIVE);
    }
}
