/*
 * A reconstruction of fair-2. The first reader of a run holds the door: others queue behind waiters
 * only once it has released. Whoever next takes the free lock clears FAIR.
 */
#include "opener.h"

static uint32_t taken(uint32_t word, lp_mode mode)
{
    return (free_for(word, LP_EXCLUSIVE) ? word & ~FAIR : word) + one_holder(mode);
}

static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends,
                              int me)
{
    uint32_t seen;

    (void)backends;
    if (!LWLockAttemptLock_fair(lock, mode, for_new_readers(HAS_WAITERS | FAIR, mode, kind), &seen))
        return false;
    if (mode == LP_SHARED && free_for(seen, LP_EXCLUSIVE))
        port_store(&lock->opener, me);
    return true;
}

static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode, int me)
{
    return LWLockRelease_adding(lock, mode, LWLockRelease_resigns(lock, mode, me) * FAIR);
}
