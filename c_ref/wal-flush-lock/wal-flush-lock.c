/*
 * The patch's XLogWrite under the stock XLogFlush: a RECONSTRUCTION of the first stage of "An
 * attempt to reduce WALWriteLock contention". It loses commits.
 */
#include "../wal/calls.h"
#include "../wal/turn.h"
#include "as_posted.h"
#include "write.h"

/* As posted, the write lock is let go before the segment is synced, which is wrong. */
static uint32_t XLogWrite_boundary(lp_wal *wal, uint64_t end, uint32_t batch,
                                   lp_wal_member *members, lp_backend *backends, int me)
{
    (void)batch, (void)members;
    lp_LWLockRelease(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    XLogWrite_segment(wal, end, backends, me);
    lp_LWLockAcquire(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    return NO_MEMBER;
}

static void XLogWrite_wake(uint32_t batch, lp_wal_member *members, lp_backend *backends, int me)
{
    (void)batch, (void)members, (void)backends, (void)me;
}
