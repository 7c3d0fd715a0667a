/* The stock WAL: one lock covers both the write and the fsync. */
#include "calls.h"
#include "turn.h"

static uint64_t XLogWrite(lp_wal *wal, uint64_t upto, bool flush, uint32_t batch,
                          lp_wal_member *members, lp_backend *backends, int me)
{
    uint64_t flushed = port_load(&wal->logFlushResult), written = port_load(&wal->logWriteResult);

    (void)batch, (void)members;
    while (written < upto) {
        written = XLogWrite_pages(wal, written, upto);
        /* A finished segment is synced, asked or not, so a flush needs only the last file. */
        if (ends_segment(wal, written)) {
            issue_xlog_fsync(wal, written);
            flushed = written;
        }
    }
    if (flush && flushed < upto) {
        issue_xlog_fsync(wal, written);
        flushed = written;
    }
    port_store_release(&wal->logWriteResult, written);
    port_store_release(&wal->logFlushResult, flushed);
    lp_LWLockRelease(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    return flushed;
}
