/*
 * What every WAL scenario checks. A scenario includes this file, calls the library through the
 * functions here, and defines scenario_backend. These may be defined:
 *
 *   GROUPS          the library has a leader's list
 *   STRAY_POST_TO   the backend whose semaphore starts with a stray post
 *   HELD_AT_START   the write lock starts held
 *
 * A crash keeps only what is synced. So a promise survives a crash at any later step if it is of
 * synced data when it is made, and that is what the oracles test.
 */
#include "subject.h"

#ifndef STRAY_POST_TO
#define STRAY_POST_TO (-1)
#endif

static inline bool covers(_Atomic unsigned *units, uint64_t position)
{
    for (unsigned u = 0; u < LOG_SIZE; u++)
        if (u < position && !port_load(&units[u]))
            return false;
    return position <= LOG_SIZE;
}

static inline bool flush_upto(int me, uint64_t record)
{
#ifdef GROUPS
    may_lead[me] = true;
#endif
    bool met = lp_XLogFlush(wal, record, members, procs, me);
#ifdef GROUPS
    may_lead[me] = false;
#endif
    return met;
}

/* In an empty log this has nothing to write or sync, and so runs the list and little else. */
static inline void flush_past_the_end(int me)
{
    ORACLE(CommitIsDurable, !flush_upto(me, INSERTED + 1), "XLogFlush flushed what is not there");
}

static inline void commit(int me, uint64_t record)
{
    ORACLE(RequestIsMet, flush_upto(me, record), "XLogFlush fails its closing check");
    engine_note("has committed");
    ORACLE(CommitIsDurable, covers(synced, record),
           "XLogFlush returned, and a crash would lose it");
}

static inline void write_in_background(int me, uint64_t upto, bool flush)
{
    lp_XLogBackgroundFlush(wal, upto, flush, members, procs, me);
}

static inline void evict(int me, uint64_t upto)
{
    bool met = lp_AdvanceXLInsertBuffer(wal, upto, members, procs, me);

    ORACLE(WriteWithinWritten, met && covers(written, upto), "an unwritten buffer is to be reused");
    buffer[upto - 1] = REUSED;
}

/* Reads the pointers with no lock, as a WAL sender does. */
static inline void watch(int me)
{
    uint64_t flush = lp_GetFlushRecPtr(wal), write = lp_GetXLogWriteRecPtr(wal);

    ORACLE(FlushWithinWrite, flush <= write, "the flush pointer is past the write pointer");
    ORACLE(FlushWithinSynced, covers(synced, flush), "the flush pointer is past the synced data");
    overlapped[me] = flush < write;
}

void scenario_setup(void)
{
    ORACLE(Assert, lp_WALInitialize(wal, SEGMENT_SIZE, SYNC_METHOD, 0),
           "the bounds are not those of a log");
#if STRAY_POST_TO >= 0
    port_sem_post(&procs[STRAY_POST_TO].sem);
#endif
#ifdef HELD_AT_START
    lp_LWLockAcquire(&wal->writeLock, LP_EXCLUSIVE, procs, 0);
#endif
}

static void nobody_is_left(void)
{
#ifdef GROUPS
    for (int b = 0; b < BACKENDS; b++)
        ORACLE(NobodyLeftOnList, !port_load(&members[b].writeWAL),
               "a backend is left waiting for a leader");
    ORACLE(NobodyLeftOnList, port_load(&wal->pendingWriteWALList) >= BACKENDS,
           "a backend is left on the list");
#endif
}

void scenario_stuck(void)
{
    nobody_is_left();
    ORACLE(CommitsFinish, false, "a backend waits, and nobody is left to wake it");
}

void scenario_finish(void)
{
#ifdef WITNESS
    /* This must fail. If no run that ends has an overlap, the tool cut the ones that matter. */
    for (int b = 0; b < BACKENDS; b++)
        ORACLE(Witness, !overlapped[b] && procs[b].sem.taken == 0, "two backends overlapped");
#endif
    nobody_is_left();
#ifdef GROUPS
    for (int b = 0; b < BACKENDS; b++)
        ORACLE(PostsBalance, port_sem_value(&procs[b].sem) == (b == STRAY_POST_TO),
               "a semaphore has gained or lost a post");
#endif
    ORACLE(CommitsFinish, !port_load(&WALWriteLock) && !port_load(&WALFlushLock),
           "a lock is left held, so a later commit would wait for ever");
}
