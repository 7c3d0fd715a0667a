/*
 * A lock that starves nobody. No locker passes a queue, and a wakeup pass takes the lock on behalf
 * of those whom it wakes, so that nobody can slip in before they run. RELEASE_OK stays set.
 */
#define WAKEUP_PASS LWLockWakeup_handoff
#include "../fair-1/turn.h"

static uint32_t taken(uint32_t word, lp_mode mode)
{
    return word + one_holder(mode);
}

/* A lock that is free and has a queue stays free until the swap, as every attempt on it fails. */
static void LWLockWakeup_handoff(lp_lwlock *lock, lp_backend *backends)
{
    if (!free_for(LWLockWaitListLock(lock), LP_EXCLUSIVE)) {
        LWLockWaitListUnlock(lock); /* its holder's release will run a pass */
        return;
    }
    int first = lock->waiters.head, who = first;
    uint32_t holders = 0;

    if (first != NOBODY && LWLockWakeup_walk(lock, backends, first)) {
        do {
            if (FIELD(who, lwWaitMode) != UNTIL_FREE)
                holders += one_holder(FIELD(who, lwWaitMode));
        } while ((who = FIELD(who, next)) != NOBODY);
    }
    LWLockWakeup_unlock(lock, RELEASE_OK + holders);
    LWLockWakeup_post(backends, first);
}

static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends,
                              int me)
{
    uint32_t seen;

    (void)me;
    if (kind & ATTEMPT_SLEPT)
        return true;
    if (!(kind & ATTEMPT_QUEUED))
        return LWLockAttemptLock_fair(lock, mode, HAS_WAITERS, &seen);
    /* In place of a second attempt: the last holder may have left before we were on the queue. */
    if (wakeup_due(port_load(&lock->state)))
        LWLockWakeup_handoff(lock, backends);
    return false;
}

static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode, int me)
{
    (void)me;
    return LWLockRelease_stock(lock, mode);
}
