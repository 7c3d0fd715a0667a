/*
 * For the fair locks in which one reader, the opener, sets FAIR as it releases.
 *
 * PostgreSQL would note who that is in the backend's list of held locks. c_ref has no such list, so
 * it is in the lock. Only the opener writes it, and others ask only whether it is their own number.
 */
#include "../fair-1/turn.h"

#define FAIR (UINT32_C(1) << 25) /* with HAS_WAITERS, sends new readers to the queue */

static inline bool LWLockRelease_resigns(lp_lwlock *lock, lp_mode mode, int me)
{
    if (mode != LP_SHARED || port_load(&lock->opener) != me)
        return false;
    port_store(&lock->opener, NOBODY);
    return true;
}

/* The stock release, which also adds to the flags. */
static inline uint32_t LWLockRelease_adding(lp_lwlock *lock, lp_mode mode, uint32_t flags)
{
    uint32_t change = flags - one_holder(mode);

    return port_fetch_add(&lock->state, change, ORDER_FULL) + change;
}
