/* A reconstruction: as overcount-subtract.c, but the subtraction is a whole shared release. */
#include "../overcount/fetch_add.h"

static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends,
                              int me)
{
    if (mode != LP_SHARED || kind == ATTEMPT_CONDITIONAL)
        return LWLockAttemptLock_stock(lock, mode);
    if (LWLockAttemptLock_add(lock))
        return true;
    lp_LWLockRelease(lock, LP_SHARED, backends, me);
    return false;
}

static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode, int me)
{
    (void)me;
    return LWLockRelease_stock(lock, mode);
}
