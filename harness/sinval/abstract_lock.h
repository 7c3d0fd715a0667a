/*
 * An abstract LWLock in the real one's place.
 *
 * It is what specs/rwlock promises, with the full barrier that PostgreSQL documents for each call.
 * It has no wait list, so it cannot show a fault in sleeping or waking; the lwlock claims do that.
 */
#define WRITER (UINT32_C(1) << 8) /* below it, a count of readers */

/* As it is in the spec, since it holds both locks. */
#ifdef MODEL_BACKENDS
#define CLEANUP_IS_ONE_STEP(lock, mode, change)                                                    \
    engine_unbroken((lock) == &queue.readLock && (mode) == LP_EXCLUSIVE ? (change) : 0)
#else
#define CLEANUP_IS_ONE_STEP(lock, mode, change) (void)0
#endif

void lp_LWLockInitialize(lp_lwlock *lock)
{
    port_store(&lock->state, 0);
}

/* Returns whether it did not have to wait. */
bool lp_LWLockAcquire(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    (void)backends, (void)me;
#ifdef NO_CLEANUP
    /* Proves that no cleanup runs, which spares CBMC the cost of its code. */
    if (lock == &queue.readLock && mode == LP_EXCLUSIVE) {
        ORACLE(Assert, false, "a cleanup runs in a scenario that is meant to have none");
        __CPROVER_assume(false);
    }
#endif
    if (mode == LP_SHARED) {
        uint32_t increment = 1;

        /* Once counted, a reader keeps out any later writer. It waits only for a present one. */
        while (port_fetch_add(&lock->state, increment, ORDER_FULL) & WRITER) {
            increment = 0;
            port_spin();
        }
        return increment;
    }

    bool at_once = true;

    for (;;) {
        uint32_t unlocked = 0;

        if (port_cas(&lock->state, &unlocked, WRITER, ORDER_FULL))
            break;
        at_once = false;
        port_spin();
    }
    CLEANUP_IS_ONE_STEP(lock, mode, 1);
    return at_once;
}

void lp_LWLockRelease(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    (void)backends, (void)me;
    ENGINE_AT_ONCE(port_fetch_sub(&lock->state, mode == LP_SHARED ? 1 : WRITER, ORDER_FULL));
    CLEANUP_IS_ONE_STEP(lock, mode, -1);
}

#undef HANG_VIOLATES
#define HANG_VIOLATES "NoHang"

const char *scenario_hang_violates(void)
{
    return HANG_VIOLATES;
}
