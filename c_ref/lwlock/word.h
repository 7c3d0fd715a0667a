/*
 * The lock word, and the stock operations that take and free the lock.
 * Its flags lie at the high end, and holders.h has the low end.
 */
#include "holders.h"

#define LIST_LOCKED (UINT32_C(1) << 29) /* guards the wait list and HAS_WAITERS */
#define RELEASE_OK (UINT32_C(1) << 30)  /* clear while a woken locker has yet to retry */
#define HAS_WAITERS (UINT32_C(1) << 31)

static inline bool wakeup_due(uint32_t word)
{
    return (word & HAS_WAITERS) && (word & RELEASE_OK) && free_for(word, LP_EXCLUSIVE);
}

/*
 * Returns whether the lock was taken. A held lock is swapped too, for the same value, so that
 * either answer is a barrier. Its acquire half keeps the critical section from starting early,
 * and pairs with the release below.
 */
static inline bool LWLockAttemptLock_stock(lp_lwlock *lock, lp_mode mode)
{
    uint32_t seen = port_load(&lock->state);

    for (;;) {
        bool granted = free_for(seen, mode);

        if (port_cas(&lock->state, &seen, granted ? seen + one_holder(mode) : seen, ORDER_FULL))
            return granted;
    }
}

/* Returns the new word. The barrier keeps the critical section's accesses from trailing after. */
static inline uint32_t LWLockRelease_stock(lp_lwlock *lock, lp_mode mode)
{
    return port_fetch_sub(&lock->state, one_holder(mode), ORDER_FULL) - one_holder(mode);
}
