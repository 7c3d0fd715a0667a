/* What the patch does at the end of a segment, and under open_sync. Both are wrong. */
#include "write.h"

static uint64_t XLogWrite_boundary(lp_wal *wal, uint64_t written, uint32_t *batch,
                                   lp_wal_member *members, lp_backend *backends, int me)
{
    lp_LWLockRelease(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    XLogWrite_wake(*batch, members, backends, me);
    *batch = NO_MEMBER;
    XLogWrite_segment(wal, written, backends, me);
    lp_LWLockAcquire(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    return port_load(&wal->logWriteResult);
}

static bool skips_flush(const lp_wal *wal)
{
    return wal->syncMethod == LP_OPEN_SYNC;
}
