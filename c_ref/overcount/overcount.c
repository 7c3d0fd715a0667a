/*
 * The overcount patch: a reader that is willing to wait makes every attempt with one fetch-add.
 * BROKEN: the increments of failed attempts can carry into the exclusive bit.
 */
#define SHARED_MASK (2 * LP_MAX_BACKENDS + 1)
#include "fetch_add.h"

static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends,
                              int me)
{
    (void)backends, (void)me;
    if (mode == LP_SHARED && kind != ATTEMPT_CONDITIONAL)
        return LWLockAttemptLock_add(lock);
    return LWLockAttemptLock_stock(lock, mode);
}

static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode, int me)
{
    (void)me;
    return LWLockRelease_clearing(lock, mode);
}
