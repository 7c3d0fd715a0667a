/* A reconstruction of fair-1: a reader queues if anyone is queued. */
#include "turn.h"

static uint32_t taken(uint32_t word, lp_mode mode)
{
    return word + one_holder(mode);
}

static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends,
                              int me)
{
    uint32_t seen;

    (void)backends, (void)me;
    return LWLockAttemptLock_fair(lock, mode, for_new_readers(HAS_WAITERS, mode, kind), &seen);
}

static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode, int me)
{
    (void)me;
    return LWLockRelease_stock(lock, mode);
}
