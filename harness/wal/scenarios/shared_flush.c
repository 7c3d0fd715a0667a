/*
 * For a directed run. Backend 1 commits and is refused the write lock. Backend 0 then flushes just
 * as far as that record. If the committer still needed the lock, others could keep it from it for
 * ever.
 */
#define HELD_AT_START
#include "wal_oracles.h"

void scenario_backend(int me)
{
    if (me == 0) {
        while (engine_updates(1) == 0)
            engine_give_way();
        engine_give_way();
        lp_LWLockRelease(&wal->writeLock, LP_EXCLUSIVE, procs, me);
        write_in_background(me, 1, true);
    } else {
        engine_give_way_before_updates(true); /* each try at the lock is one update */
        commit(me, 1);
        ORACLE(Assert, overlapped[me], "the committer was meant to be refused the lock");
        ORACLE(CommitsShareAFlush, engine_updates(me) == 1,
               "a committer asks for the lock again though its record is flushed");
    }
}
