/*
 * GenMC cannot afford every order in which three waiters might arrive. So each goes to
 * sleep before the next starts, and in each case just one of them runs beside the holder. The
 * others are slow to wake. Whoever gets the lock keeps it.
 */
static void judge(void);

#define HELD_AT_START MODE_EXCLUSIVE
#define ENDS_WAITING
#define WHEN_LEFT_WAITING judge()
#include "turns.h"

enum {
    UPDATE,         /* an update finds a variable waiter and two lockers */
    READERS_AROUND, /* a release finds a writer between two readers */
    RELEASE_AGAIN,  /* a release finds that the last one's wakeup is still outstanding */
    LATE_LOCKER,    /* a writer joins two others, during a release */
    CASES,
};

static lp_semaphore asleep[BACKENDS], never;
static bool has_slept[BACKENDS], returned[BACKENDS], holder_is_done;

static void let_next_start(int me)
{
    if (!has_slept[me])
        port_sem_post(&asleep[me]);
    has_slept[me] = true;
}

void scenario_before_sleep(int me)
{
    int lively = picked == READERS_AROUND ? 1 : picked == RELEASE_AGAIN ? 0 : 3;

    let_next_start(me);
    if (me != lively)
        port_sem_wait(&never);
}

static void judge(void)
{
    bool any_woken = false;

    for (int b = 1; b < BACKENDS; b++)
        any_woken |= returned[b] || port_sem_value(subject_semaphore(b)) > 0;
    ORACLE(NoMissedUpdate, !holder_is_done || picked != UPDATE || returned[3],
           "LWLockWaitForVar sleeps through its update");
    ORACLE(NoLostWakeup, !holder_is_done || any_woken, "nobody in the queue was woken");
}

static void hold(int me, int chosen)
{
    start_others();
    port_sem_wait(&asleep[3]);
    if (chosen == UPDATE)
        subject_update_var(me, 0, 1);
    else
        release(me, 0, MODE_EXCLUSIVE);
    if (chosen == RELEASE_AGAIN && subject_conditional_acquire(me, 0, MODE_EXCLUSIVE))
        use(me, 0, MODE_EXCLUSIVE);
    holder_is_done = true;
}

void scenario_backend(int me)
{
    _Static_assert(BACKENDS == 4, "there are a holder and three waiters");
    int chosen = pick_case(me, CASES);

    if (me == 0) {
        hold(me, chosen);
        return;
    }
    if (me > 1)
        port_sem_wait(&asleep[me - 1]);
    if (me == 3 && chosen == LATE_LOCKER)
        let_next_start(me);
    if (me == 3 && chosen == UPDATE)
        wait_for_var(me);
    else
        acquire(me, 0, chosen == READERS_AROUND && me != 2 ? MODE_SHARED : MODE_EXCLUSIVE);
    returned[me] = true;
}
