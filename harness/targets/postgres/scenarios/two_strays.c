/* A waiter has two stray posts. Each call that sleeps must absorb both, and give both back. */
#define HELD_AT_START MODE_EXCLUSIVE
#define STRAY_POSTS 2
#include "turns.h"

void scenario_backend(int me)
{
    int call = pick_case(me, SLEEPING_CALLS);

    if (me == 0) {
        start_others();
        release(me, 0, MODE_EXCLUSIVE);
    } else {
        ask(me, call);
    }
}
