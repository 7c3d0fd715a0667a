/* Stand-ins for what a c_ref WAL calls: the LWLock, the inserters and the files. */
#include "subject.h"

#include "one_word_lock.h"
#include "segment_files.h"

lp_wal wal[1];
_Atomic uint32_t WALWriteLock, WALFlushLock;
lp_wal_member members[BACKENDS];
lp_backend procs[BACKENDS];
unsigned buffer[LOG_SIZE];
_Atomic unsigned written[LOG_SIZE], synced[LOG_SIZE];
unsigned may_lead[BACKENDS], overlapped[BACKENDS];

/*
 * Later insertions are always still under way, so that each backend asks for its own position.
 * Beside a spec, any of them may have finished.
 */
uint64_t lp_WALInserted(lp_wal *log, uint64_t upto)
{
    (void)log;
    if (upto > INSERTED)
        return INSERTED;
#ifdef MODEL_BACKENDS
    upto += (uint64_t)engine_choose(INSERTED - (int)upto + 1);
#endif
    return upto;
}
