/*
 * The lockless queue's v1. A releaser edits the queue while it still holds the lock, and one swap
 * frees the lock and installs the ends. BROKEN in LWLockWaitForVar, as v6 is.
 */
#define REREADS false
#define LAST_PICK_FIRST true
#include "../lockless/calls.h"

static void LWLockRelease_swap(lp_lwlock *lock, lp_mode mode, uint64_t clear, lp_backend *backends)
{
    uint64_t seen = port_load(&lock->state64), desired;
    bool walking = false; /* once begun, even if another reader has come in since */
    walk w;

    LWLockWakeup_begin(&w, UNTIL_FREE);
    do {
        desired = (seen - one_holder(mode)) & ~clear;
        walking |= wakeup_due(desired);
        if (walking)
            desired = LWLockWakeup_round(&w, desired, backends);
    } while (!port_cas(&lock->state64, &seen, LWLockWakeup_settled(&w, desired), ORDER_FULL));
    LWLockWakeup_post(&w, backends);
}
