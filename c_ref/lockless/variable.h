/*
 * The lockless lock's variable calls, a part of calls.h.
 *
 * LOCK_VAR guards the variable. A waiter takes it, compares, and gives it up in the swap with which
 * it queues. So an update comes either before the comparison or after the waiter can be found.
 */

typedef enum finding { FOUND_FREE, FOUND_CHANGED, QUEUED } finding;

/* Returns the word as it was found, without the flag. The first swap that expects that will fail.
 */
static uint64_t LWLockUpdateVar_lock(lp_lwlock *lock)
{
    uint64_t seen;

    while ((seen = port_fetch_or(&lock->state64, LOCK_VAR, ORDER_FULL)) & LOCK_VAR) {
        do
            port_spin();
        while (port_load(&lock->state64) & LOCK_VAR);
    }
    return seen;
}

static finding LWLockConflictsWithVar(lp_lwlock *lock, _Atomic uint64_t *var, uint64_t oldval,
                                      uint64_t *newval, lp_backend *backends, int me)
{
    uint64_t seen = port_load(&lock->state64);

    do {
        if (!(seen & EXCLUSIVE))
            return FOUND_FREE;
        while (seen & LOCK_VAR) {
            port_spin();
            seen = port_load(&lock->state64);
        }
    } while (!port_cas(&lock->state64, &seen, seen | LOCK_VAR, ORDER_FULL));

    uint64_t value = port_load(var);
    if (value != oldval) {
        *newval = value;
        port_fetch_and(&lock->state64, ~LOCK_VAR, ORDER_FULL);
        return FOUND_CHANGED;
    }
    for (;;) {
        bool held = seen & EXCLUSIVE;
        uint64_t desired = seen & ~LOCK_VAR;

        if (held)
            desired = LWLockQueueSelf(desired, UNTIL_FREE, backends, me);
        if (port_cas(&lock->state64, &seen, desired, ORDER_FULL)) {
            if (DID_QUEUE(held, &backends[me]))
                return QUEUED;
            return FOUND_FREE;
        }
        port_store(&backends[me].lwWaiting, NOT_WAITING);
    }
}

bool lp_LWLockWaitForVar(lp_lwlock *lock, _Atomic uint64_t *var, uint64_t oldval, uint64_t *newval,
                         lp_backend *backends, int me)
{
    int absorbed = 0;
    finding found;

    while ((found = LWLockConflictsWithVar(lock, var, oldval, newval, backends, me)) == QUEUED)
        absorbed += PGSemaphoreLock_ordered(&backends[me]);
    PGSemaphoreUnlock_absorbed(&backends[me], absorbed);
    return found == FOUND_FREE;
}

void lp_LWLockUpdateVar(lp_lwlock *lock, _Atomic uint64_t *var, uint64_t value,
                        lp_backend *backends, int me)
{
    uint64_t seen = LWLockUpdateVar_lock(lock), desired;
    walk w;

    (void)me;
    port_store(var, value);
    LWLockWakeup_begin(&w, LP_EXCLUSIVE);
    do
        desired = seen & UPDATE_YIELDS_TO ? seen : LWLockWakeup_round(&w, seen, backends);
    while (!port_cas(&lock->state64, &seen, desired & ~LOCK_VAR, ORDER_FULL));
    LWLockWakeup_post(&w, backends);
}

void lp_LWLockReleaseClearVar(lp_lwlock *lock, _Atomic uint64_t *var, uint64_t value,
                              lp_backend *backends, int me)
{
    (void)me;
    LWLockUpdateVar_lock(lock);
    port_store(var, value);
    LWLockRelease_swap(lock, LP_EXCLUSIVE, LOCK_VAR, backends);
}
