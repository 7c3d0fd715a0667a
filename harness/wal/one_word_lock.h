/*
 * The abstract lock: one word, and no queue. It is only acquire and release, where the real one is
 * a full barrier, and a refusal orders nothing. It cannot show a fault in the LWLock, or in sharing
 * a semaphore with it; stray posts stand for that.
 */

/* ORDER_FULL makes it as strong as the real one, for a scenario that is meant to fail. */
#ifndef LOCK_ORDER
#define LOCK_ORDER ORDER_NONE
#endif

static _Atomic uint32_t *word_of(const lp_lwlock *lock)
{
    return lock == &wal->writeLock ? &WALWriteLock : &WALFlushLock;
}

void lp_LWLockInitialize(lp_lwlock *lock)
{
    port_store(word_of(lock), 0);
}

static bool LWLockAttemptLock(lp_lwlock *lock)
{
    uint32_t unheld = 0;

    return port_cas(word_of(lock), &unheld, HOLDER, LOCK_ORDER | ORDER_ACQUIRE);
}

bool lp_LWLockAcquire(lp_lwlock *lock, lp_mode mode, lp_backend *all, int me)
{
    (void)mode, (void)all;
    while (!LWLockAttemptLock(lock))
        port_spin();
#ifdef GROUPS
    /* If a batch has two leaders, then in some run the first has served the second by now. */
    if (may_lead[me])
        ORACLE(OneLeaderPerBatch, port_load(&members[me].writeWAL),
               "a backend leads a batch that another leader has served");
    may_lead[me] = false;
#endif
    (void)me;
    return true;
}

bool lp_LWLockAcquireOrWait(lp_lwlock *lock, lp_mode mode, lp_backend *all, int me)
{
    (void)mode, (void)all;
    if (LWLockAttemptLock(lock))
        return true;
    while (port_load(word_of(lock)))
        port_spin();
    overlapped[me] = true;
    return false;
}

void lp_LWLockRelease(lp_lwlock *lock, lp_mode mode, lp_backend *all, int me)
{
    (void)mode, (void)all, (void)me;
#ifdef KNOW_HOLDERS
    ORACLE(ReleasesLocks, port_load(word_of(lock)) == HOLDER,
           "a lock that is not held is released");
#endif
    port_fence(LOCK_ORDER | ORDER_RELEASE);
    port_store(word_of(lock), 0);
    if (LOCK_ORDER == ORDER_FULL)
        port_fence(ORDER_FULL);
}
