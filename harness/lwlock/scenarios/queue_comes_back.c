/*
 * For a directed run. A releaser is held up before its second atomic update, with two waiters on
 * the queue. The next holder's LWLockUpdateVar wakes both. They queue again in their old places,
 * with a newcomer between them, and that holder releases. The queue's ends are now as the first
 * releaser saw them, and it must not forget the newcomer.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#define STUCK_VIOLATES AbaLosesNobody
#include "oracles.h"

enum { RELEASER, AT_TAIL, AT_HEAD, UPDATER, NEWCOMER };

/* Whoever is posted here runs next, once the poster has gone to sleep. */
static lp_semaphore newcomer_may_ask, updater_may_release;

static bool released;

static void wait_until_free(int me)
{
    if (subject_acquire_or_wait(me, 0, MODE_EXCLUSIVE))
        use(me, 0, MODE_EXCLUSIVE);
}

void scenario_backend(int me)
{
    if (me == RELEASER) {
        engine_give_way();
        engine_give_way_before_updates(true);
        release(me, 0, MODE_EXCLUSIVE);
        released = true;
    } else if (me == UPDATER) {
        while (!released && engine_updates(RELEASER) < 2)
            engine_give_way();
        acquire(me, 0, MODE_EXCLUSIVE);
        subject_update_var(me, 0, 1);
        port_sem_wait(&updater_may_release);
        release(me, 0, MODE_EXCLUSIVE);
    } else if (me == NEWCOMER) {
        port_sem_wait(&newcomer_may_ask);
        wait_until_free(me);
    } else {
        wait_until_free(me);
        port_sem_post(me == AT_TAIL ? &newcomer_may_ask : &updater_may_release);
        wait_until_free(me);
    }
}
