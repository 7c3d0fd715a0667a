/*
 * Group write, as specs/wal-group/WALGroup.tla has it.
 *
 * Committers push themselves on a lock-free list. The one that finds it empty leads: it gets the
 * write lock, takes the list as its batch, writes for all, and wakes them. Each then sees to its
 * own flush. The list is only pushed on or taken whole, so a reused head does a push no harm.
 */
#include "../wal-flush-lock/write.h"
#include "wake.h"

/* Returns whether the list was empty. The swap shows our fields to whoever takes the list. */
static bool XLogFlush_join(lp_wal *wal, uint64_t insertpos, lp_wal_member *members, int me)
{
    uint32_t first = port_load(&wal->pendingWriteWALList);

    port_store(&members[me].writeWAL, true);
    members[me].writePos = insertpos;
    do
        members[me].link = first;
    while (!port_cas(&wal->pendingWriteWALList, &first, (uint32_t)me, ORDER_FULL));
    return first == NO_MEMBER;
}

static uint64_t XLogFlush_lead(lp_wal *wal, lp_wal_member *members, lp_backend *backends, int me)
{
    uint64_t largest = 0;

    lp_LWLockAcquire(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    uint32_t batch = port_exchange(&wal->pendingWriteWALList, NO_MEMBER, ORDER_FULL);
    uint32_t who = batch;
    do {
        uint64_t position = MEMBER(who, writePos);

        if (largest < position)
            largest = position;
        who = MEMBER(who, link);
    } while (who != NO_MEMBER);

    uint64_t flushed = lp_GetFlushRecPtr(wal);

    if (largest <= flushed) {
        lp_LWLockRelease(&wal->writeLock, LP_EXCLUSIVE, backends, me);
        XLogWrite_wake(batch, members, backends, me);
        return flushed;
    }
    return XLogWrite(wal, largest, true, batch, members, backends, me);
}

/* Others post this semaphore too, so only the flag says that the leader is done with us. */
static void XLogFlush_sleep(lp_wal_member *members, lp_backend *backends, int me)
{
    int absorbed = -1;

    do {
        port_sem_wait(&backends[me].sem);
        absorbed++;
    } while (port_load_acquire(&members[me].writeWAL));
    for (; absorbed > 0; absorbed--)
        port_sem_post(&backends[me].sem);
}

/* A follower's flush. It takes for granted that the leader has written up to upto. */
static uint64_t XLogFsync(lp_wal *wal, uint64_t upto, lp_backend *backends, int me)
{
    uint64_t flushed = XLogFlush_lock(wal, upto, 0, backends, me);

    if (upto <= flushed || skips_flush(wal))
        return flushed;
    issue_xlog_fsync(wal, lp_GetXLogWriteRecPtr(wal));
    port_store_release(&wal->logFlushResult, upto);
    lp_LWLockRelease(&wal->flushLock, LP_EXCLUSIVE, backends, me);
    return upto;
}

static uint64_t XLogFlush_turn(lp_wal *wal, uint64_t record, lp_wal_member *members,
                               lp_backend *backends, int me)
{
    uint64_t insertpos = lp_WALInserted(wal, record);

    if (XLogFlush_join(wal, insertpos, members, me))
        return XLogFlush_lead(wal, members, backends, me);
    XLogFlush_sleep(members, backends, me);
    /* A record past the end of the log must not move the flush pointer there. */
    return XLogFsync(wal, lesser(record, insertpos), backends, me);
}
