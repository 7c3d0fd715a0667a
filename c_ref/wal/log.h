/*
 * The log's pointers and files, as specs/wal/WAL.tla has them.
 *
 * Two shared pointers say how far the log is written and how far flushed. Each is stored with
 * release, after the I/O that it reports, and read with acquire. So whoever sees a write pointer
 * may sync that data or reuse its buffers, and whoever sees a flush pointer sees a write pointer
 * that is no less.
 *
 * A WAL has four layers, and each header calls only those below it. From the bottom, they are this
 * file, an XLogWrite (wal.c or wal-flush-lock/write.h), an XLogFlush_turn (turn.h or
 * wal-group/group.h), and calls.h. A variant includes one of each.
 */
#ifndef WAL_LOG_H
#define WAL_LOG_H

#include "port.h"
#include <lockproof/wal.h>

/* The end of a list of members, and an empty batch. */
#define NO_MEMBER UINT32_MAX

/*
 * Called with the write lock, which it releases. Writes up to upto, wakes the batch, and flushes if
 * asked. Returns the flush pointer as it last knew it.
 */
static uint64_t XLogWrite(lp_wal *wal, uint64_t upto, bool flush, uint32_t batch,
                          lp_wal_member *members, lp_backend *backends, int me);

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Writes as far as upto or the end of the segment, and returns where it stopped. */
static uint64_t XLogWrite_pages(lp_wal *wal, uint64_t from, uint64_t upto)
{
    uint64_t end = lesser(upto - 1, from | (wal->segmentSize - 1)) + 1;

    lp_WALWrite(wal, from, end);
    return end;
}

static bool ends_segment(const lp_wal *wal, uint64_t position)
{
    return (position & (wal->segmentSize - 1)) == 0;
}

/* Syncs one file: that which holds the last byte before position. */
static void issue_xlog_fsync(lp_wal *wal, uint64_t position)
{
    if (wal->syncMethod == LP_FSYNC)
        lp_WALSync(wal, (position - 1) & ~(wal->segmentSize - 1));
}

bool lp_WALInitialize(lp_wal *wal, uint64_t segment_size, lp_sync_method method, uint64_t start)
{
    if (segment_size == 0 || (segment_size & (segment_size - 1)) != 0 ||
        (method != LP_FSYNC && method != LP_OPEN_SYNC))
        return false;
    wal->segmentSize = segment_size;
    wal->syncMethod = method;
    port_store(&wal->logWriteResult, start);
    port_store(&wal->logFlushResult, start);
    lp_LWLockInitialize(&wal->writeLock);
    lp_LWLockInitialize(&wal->flushLock);
    port_store(&wal->pendingWriteWALList, NO_MEMBER);
    port_store(&wal->infoLock, 0);
    return true;
}

uint64_t lp_GetFlushRecPtr(lp_wal *wal)
{
    return port_load_acquire(&wal->logFlushResult);
}

uint64_t lp_GetXLogWriteRecPtr(lp_wal *wal)
{
    return port_load_acquire(&wal->logWriteResult);
}

#endif
