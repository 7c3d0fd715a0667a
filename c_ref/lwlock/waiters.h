/*
 * Queueing and waking.
 *
 * A backend is NOT_WAITING, WAITING on the lock's list, or PENDING: picked by a waker who has yet
 * to post it. Its links and wait mode belong to the holder of LIST_LOCKED while it is WAITING, and
 * to the waker while it is PENDING. lwWaiting alone is read with no lock.
 *
 * Loops test at the bottom where they can: CBMC unrolls a loop that tests at the top once more
 * than it runs, and pays for that in the cube of the accesses.
 */
#include "list.h"
#include "word.h"

/* Returns the word as it was found. */
static uint32_t LWLockWaitListLock(lp_lwlock *lock)
{
    uint32_t seen;

    while ((seen = port_fetch_or(&lock->state, LIST_LOCKED, ORDER_FULL)) & LIST_LOCKED) {
        do
            port_spin();
        while (port_load(&lock->state) & LIST_LOCKED);
    }
    return seen;
}

static void LWLockWaitListUnlock(lp_lwlock *lock)
{
    port_fetch_and(&lock->state, ~LIST_LOCKED, ORDER_FULL);
}

/* Returns whether the queue was empty. */
static bool LWLockQueueSelf(lp_lwlock *lock, int wait_mode, lp_backend *backends, int me)
{
    LWLockWaitListLock(lock);
    port_fetch_or(&lock->state, HAS_WAITERS, ORDER_FULL);
    port_store(&backends[me].lwWaiting, WAITING);
    backends[me].lwWaitMode = wait_mode;
    int neighbour;
    if (wait_mode == UNTIL_FREE)
        neighbour = list_push_head(&lock->waiters, backends, me);
    else
        neighbour = list_push_tail(&lock->waiters, backends, me);
    LWLockWaitListUnlock(lock);
    return neighbour == NOBODY;
}

/* For a backend that queued and then found no need to sleep. Returns the posts that it absorbed. */
static int LWLockDequeueSelf(lp_lwlock *lock, lp_backend *backends, int me)
{
    LWLockWaitListLock(lock);
    bool listed = port_load(&backends[me].lwWaiting) == WAITING;
    if (listed)
        list_remove(&lock->waiters, backends, me);
    if (lock->waiters.head == NOBODY && (port_load(&lock->state) & HAS_WAITERS))
        port_fetch_and(&lock->state, ~HAS_WAITERS, ORDER_FULL);
    LWLockWaitListUnlock(lock);

    if (listed) {
        port_store(&backends[me].lwWaiting, NOT_WAITING);
        return 0;
    }
    /* A waker picked us first. It may have cleared RELEASE_OK for us, and its post is coming. */
    port_fetch_or(&lock->state, RELEASE_OK, ORDER_FULL);
    return PGSemaphoreLock_loop(&backends[me]);
}

/* Moves a waiter onto a waker's private chain of next links, behind last. */
static inline void LWLockWakeup_pick(lp_lwlock *lock, lp_backend *backends, int who, int last)
{
    list_remove(&lock->waiters, backends, who);
    port_store(&FIELD(who, lwWaiting), PENDING);
    FIELD(who, next) = NOBODY;
    if (last != NOBODY)
        FIELD(last, next) = who;
}

static void LWLockWakeup_post(lp_backend *backends, int first)
{
    int who = first;

    if (who == NOBODY)
        return;
    do {
        int next = FIELD(who, next);

        FIELD(who, next) = NOBODY;
        /*
         * Finish with the links before the flag shows. Otherwise a sleeper that a stray post has
         * roused could queue on another lock and rewrite them under us. Pairs with the barrier in
         * that backend's next LWLockWaitListLock.
         */
        port_fence(ORDER_RELEASE);
        port_store(&FIELD(who, lwWaiting), NOT_WAITING);
        port_sem_post(&FIELD(who, sem));
        who = next;
    } while (who != NOBODY);
}

/*
 * Picks from first on: all who wait until free, then either one writer or every reader. The first
 * is so always picked. Returns whether any of them will retry for the lock.
 */
static bool LWLockWakeup_walk(lp_lwlock *lock, lp_backend *backends, int first)
{
    int who = first, last = NOBODY;
    bool woke_locker = false;

    do {
        int wait_mode = FIELD(who, lwWaitMode), next = FIELD(who, next);

        if (wait_mode != LP_EXCLUSIVE || !woke_locker) {
            LWLockWakeup_pick(lock, backends, who, last);
            last = who;
            woke_locker |= wait_mode != UNTIL_FREE;
            if (wait_mode == LP_EXCLUSIVE)
                break;
        }
        who = next;
    } while (who != NOBODY);
    return woke_locker;
}

/* Ends a pass. One swap unlocks the list, settles its flags, and adds to the word. */
static void LWLockWakeup_unlock(lp_lwlock *lock, uint32_t add)
{
    uint32_t clear = LIST_LOCKED | RELEASE_OK;

    if (lock->waiters.head == NOBODY)
        clear |= HAS_WAITERS;
    uint32_t seen = port_load(&lock->state);
    while (!port_cas(&lock->state, &seen, (seen & ~clear) + add, ORDER_FULL)) {
    }
}

static inline void LWLockWakeup(lp_lwlock *lock, lp_backend *backends)
{
    LWLockWaitListLock(lock);
    int first = lock->waiters.head;
    bool woke_locker = first != NOBODY && LWLockWakeup_walk(lock, backends, first);

    LWLockWakeup_unlock(lock, !woke_locker * RELEASE_OK);
    LWLockWakeup_post(backends, first);
}
