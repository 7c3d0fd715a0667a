/* A tree's lwlock.c with its own atomics, and with nowhere to report an error. */
#include "postgres.h"

#include "bench.h"
#include "port/atomics.h"

#undef elog
#undef ereport
#define elog(level, ...) ((level) >= ERROR ? abort() : (void)0)
#define ereport(level, ...) elog(level)

/* The runner puts this round each atomic update of a copy of the file. */
#define COUNTED(update) (bench_updates += COUNTING, update)

#include "tree/src/backend/storage/lmgr/lwlock.c"
