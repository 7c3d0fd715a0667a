/*
 * The protocol of the patch in "An attempt to reduce WALWriteLock contention", with its faults. It
 * loses commits.
 */
#include "../wal-flush-lock/as_posted.h"
#include "../wal/calls.h"
#include "group.h"

/* As posted, the write lock is let go before the segment is synced, which is wrong. */
static uint32_t XLogWrite_boundary(lp_wal *wal, uint64_t end, uint32_t batch,
                                   lp_wal_member *members, lp_backend *backends, int me)
{
    lp_LWLockRelease(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    XLogWrite_wake(batch, members, backends, me);
    XLogWrite_segment(wal, end, backends, me);
    lp_LWLockAcquire(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    return NO_MEMBER;
}

/* The barrier is too late: nothing keeps the read of the link ahead of the store to the flag. */
static uint32_t XLogWrite_dismiss(lp_wal_member *members, uint32_t who)
{
    uint32_t next = MEMBER(who, link);

    port_set_field(port_store, members, who, writeWAL, false);
    port_fence(ORDER_RELEASE);
    return next;
}
