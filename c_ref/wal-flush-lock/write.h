/*
 * XLogWrite with a separate flush lock, as specs/wal-flush-lock/WALFlushLock.tla has it. The write
 * lock covers the writes and the write pointer; the flush lock covers the fsyncs and the flush
 * pointer. So one backend can write while another syncs.
 *
 * A variant includes this file and defines the three functions declared here.
 */
#ifndef WAL_WRITE_H
#define WAL_WRITE_H

#include "../wal/log.h"

/*
 * Called with the write lock, at the end of a segment, and returns with it. Has the segment synced.
 * Returns what is left of the batch to wake.
 */
static uint32_t XLogWrite_boundary(lp_wal *wal, uint64_t end, uint32_t batch,
                                   lp_wal_member *members, lp_backend *backends, int me);

static void XLogWrite_wake(uint32_t batch, lp_wal_member *members, lp_backend *backends, int me);

/* Whether this sync method does without the code that advances the flush pointer on request. */
static bool skips_flush(const lp_wal *wal);

/*
 * A caller that skips its flush is judged by a copy of the flush pointer, which the patch takes
 * under one spinlock with its store of the write pointer. Nobody else needs the lock or the copy.
 */
static void info_lock(lp_wal *wal)
{
    if (skips_flush(wal))
        while (port_exchange(&wal->infoLock, 1, ORDER_ACQUIRE))
            port_spin();
}

static void info_unlock(lp_wal *wal)
{
    if (skips_flush(wal))
        port_store_release(&wal->infoLock, 0);
}

static uint64_t XLogWrite_copy(lp_wal *wal)
{
    if (skips_flush(wal))
        return lp_GetFlushRecPtr(wal);
    return 0;
}

static void XLogWrite_segment(lp_wal *wal, uint64_t end, lp_backend *backends, int me)
{
    lp_LWLockAcquire(&wal->flushLock, LP_EXCLUSIVE, backends, me);
    issue_xlog_fsync(wal, end);
    info_lock(wal);
    if (port_load(&wal->logFlushResult) < end)
        port_store_release(&wal->logFlushResult, end);
    info_unlock(wal);
    lp_LWLockRelease(&wal->flushLock, LP_EXCLUSIVE, backends, me);
}

/*
 * Returns the flush pointer. If that is short of upto, the caller has the flush lock. Waiting for
 * the lock without taking it lets one fsync serve all who wait. Unless written is null, it gets the
 * write pointer from just before the lock was taken.
 */
static uint64_t XLogFlush_lock(lp_wal *wal, uint64_t upto, uint64_t *written, lp_backend *backends,
                               int me)
{
    uint64_t flushed;

    while ((flushed = lp_GetFlushRecPtr(wal)) < upto) {
        if (written)
            *written = lp_GetXLogWriteRecPtr(wal);
        if (lp_LWLockAcquireOrWait(&wal->flushLock, LP_EXCLUSIVE, backends, me)) {
            flushed = port_load(&wal->logFlushResult);
            if (upto <= flushed)
                lp_LWLockRelease(&wal->flushLock, LP_EXCLUSIVE, backends, me);
            break;
        }
    }
    return flushed;
}

static uint64_t XLogWrite_flush(lp_wal *wal, uint64_t upto, lp_backend *backends, int me)
{
    uint64_t written =
        0; /* read before the fsync, which need not cover what is written as it runs */
    uint64_t flushed = XLogFlush_lock(wal, upto, &written, backends, me);

    if (upto <= flushed)
        return flushed;
    issue_xlog_fsync(wal, written);
    port_store_release(&wal->logFlushResult, written);
    lp_LWLockRelease(&wal->flushLock, LP_EXCLUSIVE, backends, me);
    return written;
}

static uint64_t XLogWrite(lp_wal *wal, uint64_t upto, bool flush, uint32_t batch,
                          lp_wal_member *members, lp_backend *backends, int me)
{
    uint64_t written = port_load(&wal->logWriteResult), copy = XLogWrite_copy(wal);

    while (written < upto) {
        written = XLogWrite_pages(wal, written, upto);
        info_lock(wal);
        port_store_release(&wal->logWriteResult, written);
        copy = XLogWrite_copy(wal);
        info_unlock(wal);
        if (ends_segment(wal, written)) {
            batch = XLogWrite_boundary(wal, written, batch, members, backends, me);
            written = port_load(&wal->logWriteResult);
            copy = XLogWrite_copy(wal);
        }
    }
    lp_LWLockRelease(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    XLogWrite_wake(batch, members, backends, me);
    if (skips_flush(wal))
        return copy;
    if (!flush)
        return lp_GetFlushRecPtr(wal);
    return XLogWrite_flush(wal, upto, backends, me);
}

#endif
