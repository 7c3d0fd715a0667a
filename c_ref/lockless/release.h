/*
 * The release from v2 on. One swap frees the lock and, if a wakeup is due, sets WAKE_UP_LOCK.
 * Whoever set that walks the queue, and a second swap installs the ends and clears it.
 */
#include "calls.h"

static void LWLockRelease_swap(lp_lwlock *lock, lp_mode mode, uint64_t clear, lp_backend *backends)
{
    uint64_t seen = port_load(&lock->state64), desired;
    walk w;

    do {
        desired = (seen - one_holder(mode)) & ~clear;
        if (wakeup_due(desired))
            desired |= WAKE_UP_LOCK;
    } while (!port_cas(&lock->state64, &seen, desired, ORDER_FULL));
    if (!(desired & ~seen & WAKE_UP_LOCK))
        return;

    seen = desired;
    LWLockWakeup_begin(&w, UNTIL_FREE);
    do
        desired = LWLockWakeup_settled(&w, LWLockWakeup_round(&w, seen, backends));
    while (!port_cas(&lock->state64, &seen, desired & ~WAKE_UP_LOCK, ORDER_FULL));
    LWLockWakeup_post(&w, backends);
}
