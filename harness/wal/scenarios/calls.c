/*
 * Each backend makes a short series of calls. PROGRAM_0 to PROGRAM_2 list them, each with the
 * position that it asks for. A segment ends at 2.
 *
 *   C1, C2, C3   a commit
 *   N            an XLogFlush past the end of the log
 *   W3           a round of the WAL writer that only writes
 *   F1, F3       one that flushes too
 *   E1           an eviction, after which the buffer is reused
 *   P            a look at the two pointers
 */
#include "wal_oracles.h"

#define C1 commit(me, 1);
#define C2 commit(me, 2);
#define C3 commit(me, 3);
#define N flush_past_the_end(me);
#define W3 write_in_background(me, 3, false);
#define F1 write_in_background(me, 1, true);
#define F3 write_in_background(me, 3, true);
#define E1 evict(me, 1);
#define P watch(me);

#include "programs.h"
