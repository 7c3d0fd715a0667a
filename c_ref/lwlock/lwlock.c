/* The stock lock: every attempt is a compare-and-swap, and every release a subtraction. */
#include "calls.h"

static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends)
{
    (void)kind, (void)backends;
    return LWLockAttemptLock_stock(lock, mode);
}

static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode)
{
    return LWLockRelease_stock(lock, mode);
}
