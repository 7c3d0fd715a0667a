/* A reconstruction: as overcount.c, but a reader adds only if a read showed no writer. */
#define SHARED_MASK (2 * LP_MAX_BACKENDS + 1)
#include "../overcount/fetch_add.h"

static bool LWLockAttemptLock(lp_lwlock *lock, lp_mode mode, attempt kind, lp_backend *backends,
                              int me)
{
    (void)backends, (void)me;
    if (mode == LP_SHARED && kind != ATTEMPT_CONDITIONAL)
        return free_for(port_load(&lock->state), mode) && LWLockAttemptLock_add(lock);
    return LWLockAttemptLock_stock(lock, mode);
}

static uint32_t LWLockRelease_word(lp_lwlock *lock, lp_mode mode, int me)
{
    (void)me;
    return LWLockRelease_clearing(lock, mode);
}
