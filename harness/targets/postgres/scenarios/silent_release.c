/*
 * Backend 1 has been woken and is slow to run, so the next release wakes nobody. Backend
 * 0 makes that release with a new value in the variable, and takes the lock again for good. A
 * variable waiter that finds the lock held has to see the new value for itself.
 */
static void judge(void);

#define HELD_AT_START MODE_EXCLUSIVE
#define ENDS_WAITING
#define WHEN_LEFT_WAITING judge()
#include "turns.h"

enum { HOLDER, SLOW, WAITER };

static lp_semaphore asleep, never;
static bool cleared, returned;

void scenario_before_sleep(int me)
{
    if (me == SLOW) {
        port_sem_post(&asleep);
        port_sem_wait(&never);
    }
}

static void judge(void)
{
    ORACLE(NoMissedUpdate, !cleared || returned, "LWLockWaitForVar sleeps through its update");
    witness_the_end();
}

void scenario_backend(int me)
{
    if (me == SLOW) {
        subject_acquire(me, 0, MODE_EXCLUSIVE);
    } else if (me == WAITER) {
        port_sem_wait(&started[WAITER]);
        wait_for_var(me);
        returned = true;
    } else {
        port_sem_wait(&asleep);
        subject_release(me, 0, MODE_EXCLUSIVE);
        if (!subject_conditional_acquire(me, 0, MODE_EXCLUSIVE))
            return;
        start_others();
        subject_release_clear_var(me, 0, 1);
        cleared = true;
        subject_conditional_acquire(me, 0, MODE_EXCLUSIVE);
    }
}
