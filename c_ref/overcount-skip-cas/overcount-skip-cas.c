/* A reconstruction: the stock lock, but an attempt that sees it held gives up with no swap. */
#include "../lwlock/calls.h"

static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends,
                              int me)
{
    (void)kind, (void)backends, (void)me;
    uint32_t seen = port_load(&lock->state);

    while (free_for(seen, mode)) {
        if (port_cas(&lock->state, &seen, seen + one_holder(mode), ORDER_FULL))
            return true;
    }
    return false;
}

static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode, int me)
{
    (void)me;
    return LWLockRelease_stock(lock, mode);
}
