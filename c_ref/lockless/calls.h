/*
 * The lockless lock's public calls, as specs/lockless/Lockless.tla has them.
 *
 * One swap either takes the lock or joins the queue, so there is no second attempt, and nobody
 * leaves the queue unwoken. A version includes this file and defines LWLockRelease_swap.
 */
#include "queue.h"

/* Frees the lock, clears these flags in the same swap, and wakes whom that calls for. */
static void LWLockRelease_swap(lp_lwlock *lock, lp_mode mode, uint64_t clear, lp_backend *backends);

/* In place of a wait mode, for a caller that will not queue. */
#define WILL_NOT_WAIT (UNTIL_FREE + 1)

void lp_LWLockInitialize(lp_lwlock *lock)
{
    port_store(&lock->state64, with_ends(RELEASE_OK, NOBODY, NOBODY));
}

/* Returns whether the lock was taken. Whichever swap succeeds also sets the flags in set. */
static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, int wait_mode, uint64_t set,
                              lp_backend *backends, int me)
{
    uint64_t seen = port_load(&lock->state64);

    for (;;) {
        if (REREADS && wait_mode != WILL_NOT_WAIT && !free_for(seen, mode)) {
            seen = port_load(&lock->state64);
            if (!free_for(seen, mode))
                seen = port_load(&lock->state64);
        }
        bool granted = free_for(seen, mode), queues = !granted && wait_mode != WILL_NOT_WAIT;
        uint64_t desired = seen | set;

        if (granted)
            desired += one_holder(mode);
        if (queues)
            desired = LWLockQueueSelf(desired, wait_mode, backends, me);
        if (port_cas(&lock->state64, &seen, desired, ORDER_FULL)) {
            if (queues && wait_mode != UNTIL_FREE && tail_of(seen) != NOBODY)
                port_store(LINK(tail_of(seen)), me);
            return granted;
        }
        port_store(&backends[me].lwWaiting, NOT_WAITING);
    }
}

static int PGSemaphoreLock_ordered(lp_backend *self)
{
    int absorbed = PGSemaphoreLock_loop(self);

    port_fence(SLEEPER_ORDER);
    return absorbed;
}

bool lp_LWLockAcquire(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    int absorbed = 0;

    if (LWLockAttemptLock(lock, mode, mode, 0, backends, me))
        return true;
    do
        absorbed += PGSemaphoreLock_ordered(&backends[me]);
    while (!LWLockAttemptLock(lock, mode, mode, RELEASE_OK, backends, me));
    PGSemaphoreUnlock_absorbed(&backends[me], absorbed);
    return false;
}

bool lp_LWLockConditionalAcquire(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    return LWLockAttemptLock(lock, mode, WILL_NOT_WAIT, 0, backends, me);
}

bool lp_LWLockAcquireOrWait(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    if (LWLockAttemptLock(lock, mode, UNTIL_FREE, 0, backends, me))
        return true;
    PGSemaphoreUnlock_absorbed(&backends[me], PGSemaphoreLock_ordered(&backends[me]));
    return false;
}

void lp_LWLockRelease(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    (void)me;
    LWLockRelease_swap(lock, mode, PLAIN_RELEASE_CLEARS, backends);
}

#include "variable.h"
