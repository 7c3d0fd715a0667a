/* What the overcount patch adds to the stock lock, for it and its relatives to choose from. */
#include "../lwlock/calls.h"

/* A shared attempt. If a writer holds the lock it fails, and the increment stays in the word. */
static inline bool LWLockAttemptLock_add(lp_lwlock *lock)
{
    return free_for(port_fetch_add(&lock->state, ONE_SHARED, ORDER_FULL), LP_SHARED);
}

/* A writer's release clears the count as well, and so the increments of failed attempts. */
static inline uint32_t LWLockRelease_clearing(lp_lwlock *lock, lp_mode mode)
{
    if (mode == LP_SHARED)
        return LWLockRelease_stock(lock, mode);
    return port_fetch_and(&lock->state, ~LOCK_MASK, ORDER_FULL) & ~LOCK_MASK;
}
