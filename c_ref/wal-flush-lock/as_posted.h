/* What the patch does at the end of a segment, and under open_sync. Both are wrong. */
#include "write.h"

static uint32_t XLogWrite_boundary(lp_wal *wal, uint64_t end, uint32_t batch,
                                   lp_wal_member *members, lp_backend *backends, int me)
{
    lp_LWLockRelease(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    XLogWrite_wake(batch, members, backends, me);
    XLogWrite_segment(wal, end, backends, me);
    lp_LWLockAcquire(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    return NO_MEMBER;
}

static bool skips_flush(const lp_wal *wal)
{
    return wal->syncMethod == LP_OPEN_SYNC;
}
