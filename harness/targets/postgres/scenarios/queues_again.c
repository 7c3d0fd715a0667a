/*
 * A sleeper that a stray post has roused can queue again while its waker is still busy
 * with its links. It is woken by a release, or with BY_UPDATE by LWLockUpdateVar. Nobody wakes it a
 * second time, which spares most of the executions of handover.c.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#define ENDS_WAITING
#include "oracles.h"

void scenario_backend(int me)
{
    if (me == 0 && BY_UPDATE) {
        subject_update_var(me, 0, 1);
    } else if (me == 0) {
        release(me, 0, MODE_EXCLUSIVE);
    } else {
        if (BY_UPDATE)
            wait_for_var(me);
        else
            acquire(me, 0, MODE_EXCLUSIVE);
        acquire(me, 1, MODE_EXCLUSIVE);
    }
}
