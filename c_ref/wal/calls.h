/*
 * The public calls that write or flush, as specs/wal/WAL.tla has them.
 *
 * A variant includes this file, with an XLogWrite and an XLogFlush_turn.
 */
#include "log.h"

/* Sees to a record that is not yet flushed. Returns the flush pointer as it last knew it. */
static uint64_t XLogFlush_turn(lp_wal *wal, uint64_t record, lp_wal_member *members,
                               lp_backend *backends, int me);

bool lp_XLogFlush(lp_wal *wal, uint64_t record, lp_wal_member *members, lp_backend *backends,
                  int me)
{
    uint64_t flushed = lp_GetFlushRecPtr(wal);

    if (flushed < record)
        flushed = XLogFlush_turn(wal, record, members, backends, me);
    return record <= flushed; /* the closing check */
}

void lp_XLogBackgroundFlush(lp_wal *wal, uint64_t upto, bool flush, lp_wal_member *members,
                            lp_backend *backends, int me)
{
    upto = lesser(upto, lp_WALInserted(wal, upto));
    lp_LWLockAcquire(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    XLogWrite(wal, upto, flush, NO_MEMBER, members, backends, me);
}

bool lp_AdvanceXLInsertBuffer(lp_wal *wal, uint64_t upto, lp_wal_member *members,
                              lp_backend *backends, int me)
{
    if (upto <= lp_GetXLogWriteRecPtr(wal))
        return true;
    if (lp_WALInserted(wal, upto) < upto)
        return false;
    lp_LWLockAcquire(&wal->writeLock, LP_EXCLUSIVE, backends, me);
    XLogWrite(wal, upto, false, NO_MEMBER, members, backends, me);
    return true;
}
