/*
 * Writing and flushing a write-ahead log with group commit, as PostgreSQL's xlog.c does.
 *
 * The log is a stream of bytes, stored in segment files of one size. A position is a count of
 * bytes from its start. The library decides who writes and syncs what, and when. The buffers and
 * the files are yours: it reaches them through the three functions at the end, which you define.
 *
 * Every variant implements this header. Link one of them, and then an LWLock library. libwal.a and
 * libwal-group-repaired.a are sound. libwal-flush-lock.a and libwal-group.a LOSE COMMITS.
 *
 * Backends are numbered as in lwlock.h. Each has an lp_backend, which its other LWLocks may share,
 * and for each log an lp_wal_member, which needs no initialisation. Nothing here holds a pointer,
 * so all of it works in shared memory at any address.
 *
 * The fields of these structures are private.
 */
#ifndef LOCKPROOF_WAL_H
#define LOCKPROOF_WAL_H

#include <lockproof/lwlock.h>

typedef enum lp_sync_method {
    LP_FSYNC,    /* a write is durable after lp_WALSync: fsync, fdatasync and their kin */
    LP_OPEN_SYNC /* a write is durable at once: O_SYNC or O_DSYNC. lp_WALSync is never called. */
} lp_sync_method;

typedef struct lp_wal {
    uint64_t segmentSize;
    lp_sync_method syncMethod;
    _Atomic uint64_t logWriteResult, logFlushResult;
    lp_lwlock writeLock, flushLock;
    _Atomic uint32_t pendingWriteWALList;
    _Atomic uint32_t infoLock;
} lp_wal;

typedef struct lp_wal_member {
    _Atomic uint32_t writeWAL;
    uint32_t link;
    uint64_t writePos;
} lp_wal_member;

/*
 * The log is on disk up to start, which is 0 for a new one. Returns false if segment_size is no
 * power of two, or method is unknown.
 */
bool lp_WALInitialize(lp_wal *wal, uint64_t segment_size, lp_sync_method method, uint64_t start);

/*
 * Commits: returns true once the log is on disk up to record. Returns false if it could not get
 * that far, which in a sound variant means that record is past the end of the log.
 */
bool lp_XLogFlush(lp_wal *wal, uint64_t record, lp_wal_member *members, lp_backend *backends,
                  int me);

/* A round of the WAL writer: writes the log up to upto and, if asked, flushes it. */
void lp_XLogBackgroundFlush(lp_wal *wal, uint64_t upto, bool flush, lp_wal_member *members,
                            lp_backend *backends, int me);

/*
 * Eviction: returns true once the log is written up to upto, so that those buffers can be reused.
 * Returns false if upto is past the end of the log.
 */
bool lp_AdvanceXLInsertBuffer(lp_wal *wal, uint64_t upto, lp_wal_member *members,
                              lp_backend *backends, int me);

/* How far the log is on disk, and how far written. Read in this order, the second is no less. */
uint64_t lp_GetFlushRecPtr(lp_wal *wal);
uint64_t lp_GetXLogWriteRecPtr(lp_wal *wal);

/*
 * You define these. Any backend may call them, on behalf of any other. They must not call this
 * library. They cannot fail: after an I/O error, stop every backend and recover from the files.
 */

/*
 * Waits until the log is in the buffers up to upto, and returns how far it is. The more it returns,
 * the more commits share a flush. It returns less than upto only if that is past the end of the
 * log. The library holds no lock during this call.
 */
uint64_t lp_WALInserted(lp_wal *wal, uint64_t upto);

/* Writes the bytes from from up to upto, which lie in one segment. One call runs at a time. */
void lp_WALWrite(lp_wal *wal, uint64_t from, uint64_t upto);

/*
 * Makes durable what any backend has written to the segment that starts at this position. One call
 * runs at a time, but in the variants with a flush lock it may overlap an lp_WALWrite.
 */
void lp_WALSync(lp_wal *wal, uint64_t segment);

#endif
