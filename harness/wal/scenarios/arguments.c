/* The edges of what the calls take. One backend makes them all. */
#include "wal_oracles.h"

#define REQUIRE(condition) ORACLE(ChecksItsArguments, condition, #condition)

void scenario_backend(int me)
{
    if (me > 0)
        return;
    REQUIRE(!lp_WALInitialize(wal, 0, LP_FSYNC, 0) && !lp_WALInitialize(wal, 3, LP_FSYNC, 0));
    REQUIRE(!lp_WALInitialize(wal, SEGMENT_SIZE, (lp_sync_method)7, 0));
    REQUIRE(!lp_AdvanceXLInsertBuffer(wal, INSERTED + 1, members, procs, me));
    for (int again = 0; again < 2; again++) {
        REQUIRE(lp_AdvanceXLInsertBuffer(wal, INSERTED, members, procs, me));
        REQUIRE(!flush_upto(me, INSERTED + 1) && flush_upto(me, INSERTED));
    }
}
