/*
 * A c_ref WAL, and the world round it, for the scenarios. c_ref_subject.c implements this. The log
 * is a few units of one byte each, of which INSERTED are in the buffers from the start.
 */
#ifndef SUBJECT_H
#define SUBJECT_H

#include "engine.h"

#include <lockproof/wal.h>

/* Enough for a record on each side of a segment's end, and one at it. */
#ifndef LOG_SIZE
#define LOG_SIZE 3
#endif
#ifndef SEGMENT_SIZE
#define SEGMENT_SIZE 2
#endif
#ifndef INSERTED
#define INSERTED LOG_SIZE
#endif
#ifndef SYNC_METHOD
#ifdef MODEL_SYNC_METHODS
#define SYNC_METHOD (MODEL_SYNC_METHODS[0] == 'f' ? LP_FSYNC : LP_OPEN_SYNC)
#else
#define SYNC_METHOD LP_FSYNC
#endif
#endif

/* A held lock's word. Beside a spec, an abort has to know which locks to release. */
#if defined(MODEL_BACKENDS) || defined(KNOW_HOLDERS)
#define HOLDER ((uint32_t)engine_me() + 1)
#else
#define HOLDER 1
#endif

extern lp_wal wal[1]; /* an array, as CBMC's traces show only those */
extern _Atomic uint32_t WALWriteLock, WALFlushLock;
extern lp_wal_member members[BACKENDS];
extern lp_backend procs[BACKENDS];

/* Element u is the unit that ends at position u + 1. */
enum { RECORD, REUSED };
extern unsigned buffer[LOG_SIZE];
extern _Atomic unsigned written[LOG_SIZE], synced[LOG_SIZE];

/* Set before a commit, and cleared by its first LWLockAcquire, which only a leader calls. */
extern unsigned may_lead[BACKENDS];
/* Whether this backend has been refused a lock, or has seen another between write and flush. */
extern unsigned overlapped[BACKENDS];

#endif
