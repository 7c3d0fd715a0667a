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

typedef enum attempt {
    ATTEMPT_FRESH,       /* the very first of an LWLockAcquire call */
    ATTEMPT_WILLING,     /* any other by a caller that will wait */
    ATTEMPT_CONDITIONAL, /* by a caller that will not */
} attempt;

/* Returns whether the lock was taken. */
static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends);

/* Frees the lock with one atomic operation, and returns the new word. */
static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode);

int lp_BackendInitialize(lp_backend *backend)
{
    port_store(&backend->lwWaiting, NOT_WAITING);
    return port_sem_init(&backend->sem);
}

void lp_BackendDestroy(lp_backend *backend)
{
    port_sem_destroy(&backend->sem);
}

void lp_LWLockInitialize(lp_lwlock *lock)
{
    port_store(&lock->state, RELEASE_OK);
    lock->waiters.head = NOBODY;
    lock->waiters.tail = NOBODY;
}

bool lp_LWLockAcquire(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    bool slept = false;
    int absorbed = 0;

    if (LWLockAttemptLock(lock, mode, ATTEMPT_FRESH, backends))
        return true;
    do {
        LWLockQueueSelf(lock, mode, backends, me);
        if (LWLockAttemptLock(lock, mode, ATTEMPT_WILLING, backends)) {
            absorbed += LWLockDequeueSelf(lock, backends, me);
            break;
        }
        absorbed += PGSemaphoreLock_loop(&backends[me]);
        slept = true;
        port_fetch_or(&lock->state, RELEASE_OK, ORDER_FULL); /* our waker cleared it */
    } while (!LWLockAttemptLock(lock, mode, ATTEMPT_WILLING, backends));
    PGSemaphoreUnlock_absorbed(&backends[me], absorbed);
    return !slept;
}

bool lp_LWLockConditionalAcquire(lp_lwlock *lock, lp_mode mode, lp_backend *backends)
{
    return LWLockAttemptLock(lock, mode, ATTEMPT_CONDITIONAL, backends);
}

bool lp_LWLockAcquireOrWait(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    if (LWLockAttemptLock(lock, mode, ATTEMPT_WILLING, backends))
        return true;
    LWLockQueueSelf(lock, UNTIL_FREE, backends, me);
    bool granted = LWLockAttemptLock(lock, mode, ATTEMPT_WILLING, backends);
    int absorbed =
        granted ? LWLockDequeueSelf(lock, backends, me) : PGSemaphoreLock_loop(&backends[me]);
    PGSemaphoreUnlock_absorbed(&backends[me], absorbed);
    return granted;
}

void lp_LWLockRelease(lp_lwlock *lock, lp_mode mode, lp_backend *backends)
{
    if (wakeup_due(LWLockRelease_word(lock, mode)))
        LWLockWakeup(lock, backends);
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
                        lp_backend *backends)
{
    int first = NOBODY, last = NOBODY, who;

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
                              lp_backend *backends)
{
    port_exchange(var, value, ORDER_FULL);
    lp_LWLockRelease(lock, LP_EXCLUSIVE, backends);
}
