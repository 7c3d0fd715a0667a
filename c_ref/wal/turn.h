/*
 * The stock group commit. A committer that cannot get the write lock waits until it is free, and
 * then looks whether its holder has flushed far enough for both.
 */
#include "log.h"

static uint64_t XLogFlush_turn(lp_wal *wal, uint64_t record, lp_wal_member *members,
                               lp_backend *backends, int me)
{
    for (;;) {
        uint64_t insertpos = lp_WALInserted(wal, record);
        bool locked = lp_LWLockAcquireOrWait(&wal->writeLock, LP_EXCLUSIVE, backends, me);
        uint64_t flushed = lp_GetFlushRecPtr(wal);

        if (record <= flushed) {
            if (locked)
                lp_LWLockRelease(&wal->writeLock, LP_EXCLUSIVE, backends, me);
            return flushed;
        }
        if (locked)
            return XLogWrite(wal, insertpos, true, NO_MEMBER, members, backends, me);
    }
}
