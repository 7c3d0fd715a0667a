/*
 * The counting fair lock, fair-6's design on PostgreSQL 18's lock. One reader at a time holds
 * COUNT_LOCK and counts itself. The one that reaches the limit sets FAIR as it releases, and that
 * stays until a writer gets in. A locker about to sleep restarts the count with no lock at all.
 */
#include "../fair-2/opener.h"

#ifndef SHARED_LIMIT
#define SHARED_LIMIT 16
#endif

#define COUNT_LOCK (UINT32_C(1) << 26)

static inline bool counts(uint32_t word, lp_mode mode)
{
    return mode == LP_SHARED && !(word & (FAIR | COUNT_LOCK));
}

static uint32_t taken(uint32_t word, lp_mode mode)
{
    if (mode == LP_EXCLUSIVE)
        return (word & ~FAIR) + EXCLUSIVE;
    return word + ONE_SHARED + counts(word, mode) * COUNT_LOCK;
}

static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends,
                              int me)
{
    uint32_t closed = for_new_readers(HAS_WAITERS | FAIR, mode, kind), seen;
    bool granted = LWLockAttemptLock_fair(lock, mode, closed, &seen);

    (void)backends;
    if (granted ? mode == LP_EXCLUSIVE : kind & ATTEMPT_QUEUED) {
        port_store(&lock->usagecount, 0);
    } else if (granted && counts(seen, mode)) {
        port_store(&lock->opener, me);
        port_store(&lock->usagecount, port_load(&lock->usagecount) + 1);
    }
    return granted;
}

static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode, int me)
{
    if (!LWLockRelease_resigns(lock, mode, me))
        return LWLockRelease_stock(lock, mode);
    bool enough = port_load(&lock->usagecount) >= SHARED_LIMIT;
    return LWLockRelease_adding(lock, mode, enough * FAIR - COUNT_LOCK);
}
