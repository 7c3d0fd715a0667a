/*
 * The LWLock's public calls, as specs/lwlock/LWLock.tla has them.
 *
 * A locker tries, queues, and tries again. If the second try fails, whoever holds the lock then
 * will release after HAS_WAITERS was set, so it is safe to sleep. A woken locker is not handed the
 * lock: it starts over.
 *
 * A variant includes this file and defines the two functions declared here.
 */
#include "waiters.h"

/* What a variant may want to know of an attempt: a sum of these. */
typedef unsigned attempt;
enum {
    ATTEMPT_FRESH = 0,       /* none of the below: the very first of an LWLockAcquire call */
    ATTEMPT_CONDITIONAL = 1, /* by LWLockConditionalAcquire */
    ATTEMPT_OR_WAIT = 2,     /* by LWLockAcquireOrWait */
    ATTEMPT_QUEUED = 4,      /* the caller has queued, and will sleep if this fails */
    ATTEMPT_AT_HEAD = 8,     /* and it found the queue empty */
    ATTEMPT_SLEPT = 16,      /* the caller has slept in this call */
};

/* Returns whether the lock was taken. */
static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends,
                              int me);

/* Frees the lock with one atomic operation, and returns the new word. */
static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode, int me);

/* A variant may name a wakeup pass of its own. */
#ifndef WAKEUP_PASS
#define WAKEUP_PASS LWLockWakeup
#endif
static void WAKEUP_PASS(lp_lwlock *lock, lp_backend *backends);

void lp_LWLockInitialize(lp_lwlock *lock)
{
    port_store(&lock->state, RELEASE_OK);
    lock->waiters.head = NOBODY;
    lock->waiters.tail = NOBODY;
    port_store(&lock->opener, NOBODY);
    port_store(&lock->usagecount, 0);
}

bool lp_LWLockAcquire(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    attempt slept = 0;
    int absorbed = 0;

    if (LWLockAttemptLock(lock, mode, ATTEMPT_FRESH, backends, me))
        return true;
    do {
        attempt place = LWLockQueueSelf(lock, mode, backends, me) ? ATTEMPT_AT_HEAD : 0;

        if (LWLockAttemptLock(lock, mode, ATTEMPT_QUEUED | place | slept, backends, me)) {
            absorbed += LWLockDequeueSelf(lock, backends, me);
            break;
        }
        absorbed += PGSemaphoreLock_loop(&backends[me]);
        slept = ATTEMPT_SLEPT;
        port_fetch_or(&lock->state, RELEASE_OK, ORDER_FULL); /* our waker cleared it */
    } while (!LWLockAttemptLock(lock, mode, ATTEMPT_SLEPT, backends, me));
    PGSemaphoreUnlock_absorbed(&backends[me], absorbed);
    return !slept;
}

bool lp_LWLockConditionalAcquire(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    return LWLockAttemptLock(lock, mode, ATTEMPT_CONDITIONAL, backends, me);
}

bool lp_LWLockAcquireOrWait(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    if (LWLockAttemptLock(lock, mode, ATTEMPT_OR_WAIT, backends, me))
        return true;
    LWLockQueueSelf(lock, UNTIL_FREE, backends, me);
    bool granted = LWLockAttemptLock(lock, mode, ATTEMPT_OR_WAIT | ATTEMPT_QUEUED, backends, me);
    int absorbed =
        granted ? LWLockDequeueSelf(lock, backends, me) : PGSemaphoreLock_loop(&backends[me]);
    PGSemaphoreUnlock_absorbed(&backends[me], absorbed);
    return granted;
}

void lp_LWLockRelease(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    if (wakeup_due(LWLockRelease_word(lock, mode, me)))
        WAKEUP_PASS(lock, backends);
}

typedef enum finding { FOUND_FREE, FOUND_CHANGED, FOUND_SAME } finding;

static finding LWLockConflictsWithVar(lp_lwlock *lock, _Atomic uint64_t *var, uint64_t oldval,
                                      uint64_t *newval)
{
    if (!(port_load(&lock->state) & EXCLUSIVE))
        return FOUND_FREE;
    uint64_t value = port_load(var);
    if (value == oldval)
        return FOUND_SAME;
    *newval = value;
    return FOUND_CHANGED;
}

bool lp_LWLockWaitForVar(lp_lwlock *lock, _Atomic uint64_t *var, uint64_t oldval, uint64_t *newval,
                         lp_backend *backends, int me)
{
    int absorbed = 0;
    finding found;

    while ((found = LWLockConflictsWithVar(lock, var, oldval, newval)) == FOUND_SAME) {
        LWLockQueueSelf(lock, UNTIL_FREE, backends, me);
        port_fetch_or(&lock->state, RELEASE_OK, ORDER_FULL); /* so that this holder wakes us */
        found = LWLockConflictsWithVar(lock, var, oldval, newval);
        if (found != FOUND_SAME) {
            absorbed += LWLockDequeueSelf(lock, backends, me);
            break;
        }
        absorbed += PGSemaphoreLock_loop(&backends[me]);
    }
    PGSemaphoreUnlock_absorbed(&backends[me], absorbed);
    return found == FOUND_FREE;
}

void lp_LWLockUpdateVar(lp_lwlock *lock, _Atomic uint64_t *var, uint64_t value,
                        lp_backend *backends, int me)
{
    int first = NOBODY, last = NOBODY, who;

    (void)me;
    port_exchange(var, value, ORDER_FULL);
    LWLockWaitListLock(lock);
    while ((who = lock->waiters.head) != NOBODY && FIELD(who, lwWaitMode) == UNTIL_FREE) {
        LWLockWakeup_pick(lock, backends, who, last);
        if (first == NOBODY)
            first = who;
        last = who;
    }
    LWLockWaitListUnlock(lock);
    LWLockWakeup_post(backends, first);
}

void lp_LWLockReleaseClearVar(lp_lwlock *lock, _Atomic uint64_t *var, uint64_t value,
                              lp_backend *backends, int me)
{
    port_exchange(var, value, ORDER_FULL);
    lp_LWLockRelease(lock, LP_EXCLUSIVE, backends, me);
}
