/* The stock lock: every attempt is a compare-and-swap, and every release a subtraction. */
#include "calls.h"

static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends,
                              int me)
{
    (void)kind, (void)backends, (void)me;
    return LWLockAttemptLock_stock(lock, mode);
}

static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode, int me)
{
    (void)me;
    return LWLockRelease_stock(lock, mode);
}
