/*
 * The overcount patch, repaired: only LWLockAcquire's very first attempt is a fetch-add. A call so
 * leaves at most one increment behind, and cannot return before the writer's release has cleared
 * it. The count never passes the number of backends, and keeps its stock width.
 */
#include "../overcount/fetch_add.h"

static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends,
                              int me)
{
    (void)backends, (void)me;
    if (mode == LP_SHARED && kind == ATTEMPT_FRESH)
        return LWLockAttemptLock_add(lock);
    return LWLockAttemptLock_stock(lock, mode);
}

static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode, int me)
{
    (void)me;
    return LWLockRelease_clearing(lock, mode);
}
