/*
 * A reconstruction: a reader whose fetch-add finds a writer subtracts again at once.
 * BROKEN: a writer that releases in between takes the increment for a holder, and wakes nobody.
 */
#include "../overcount/fetch_add.h"

static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends,
                              int me)
{
    (void)backends, (void)me;
    if (mode != LP_SHARED || kind == ATTEMPT_CONDITIONAL)
        return LWLockAttemptLock_stock(lock, mode);
    if (LWLockAttemptLock_add(lock))
        return true;
    port_fetch_sub(&lock->state, ONE_SHARED, ORDER_FULL);
    return false;
}

static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode, int me)
{
    (void)me;
    return LWLockRelease_stock(lock, mode);
}
