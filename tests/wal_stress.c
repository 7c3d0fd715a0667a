/*
 * Hammers a c_ref WAL through its public header, with commits, a WAL writer and eviction.
 *
 *   wal_stress threads|processes fsync|open_sync STRAY_POSTS_EVERY   0 for no stray posts
 *
 * The files are simulated, so that each commit can be tested against what a crash would leave.
 * Exits with 0 if all is well, and prints two counts: commits that waited for another backend's
 * I/O and did none, and writes during a sync.
 */
#define _DEFAULT_SOURCE
#include <lockproof/wal.h>

#include "workers.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define BACKENDS 6
#define ROUNDS 1500
#define LONGEST_RECORD 200
#define RING 512
#define SEGMENT 1024
#define START 100 /* as after a recovery */
#define LOG_BYTES (START + BACKENDS * ROUNDS * LONGEST_RECORD)
#define SEGMENTS (LOG_BYTES / SEGMENT + 1)

/* Relaxed, so that the test's own bookkeeping hides no missing barrier from ThreadSanitizer. */
#define GET(x) atomic_load_explicit(&(x), memory_order_relaxed)
#define SET(x, v) atomic_store_explicit(&(x), v, memory_order_relaxed)
#define COUNT(x) atomic_fetch_add_explicit(&(x), 1, memory_order_relaxed)

static struct {
    lp_wal wal;
    lp_wal_member members[BACKENDS];
    lp_backend backends[BACKENDS];

    lp_lwlock insert_lock;
    _Atomic uint64_t inserted;
    unsigned char ring[RING];

    uint64_t next_to_write;
    _Atomic uint64_t written[SEGMENTS], synced[SEGMENTS]; /* how far, in each file */
    _Atomic bool syncing;

    _Atomic unsigned long grouped, overlaps;
    _Atomic int strays[BACKENDS];
} *shared;

#define CALLER(me) shared->members, shared->backends, me

static lp_sync_method method;
static unsigned stray_every;
static _Thread_local bool did_io;

static unsigned char byte_at(uint64_t position)
{
    return (unsigned char)(position % 251);
}

uint64_t lp_WALInserted(lp_wal *wal, uint64_t upto)
{
    (void)wal, (void)upto;
    return atomic_load_explicit(&shared->inserted, memory_order_acquire);
}

void lp_WALWrite(lp_wal *wal, uint64_t from, uint64_t upto)
{
    CHECK(wal == &shared->wal && from == shared->next_to_write);
    CHECK(from < upto && from / SEGMENT == (upto - 1) / SEGMENT);
    if (GET(shared->syncing))
        COUNT(shared->overlaps);
    if (upto % 8 == 0)
        sched_yield();
    for (uint64_t at = from; at < upto; at++)
        CHECK(shared->ring[at % RING] == byte_at(at));
    shared->next_to_write = upto;
    did_io = true;
    SET(shared->written[from / SEGMENT], upto);
    if (method == LP_OPEN_SYNC)
        SET(shared->synced[from / SEGMENT], upto);
}

void lp_WALSync(lp_wal *wal, uint64_t segment)
{
    CHECK(wal == &shared->wal && method == LP_FSYNC && segment % SEGMENT == 0);
    CHECK(!GET(shared->syncing));
    SET(shared->syncing, true);
    uint64_t covered = GET(shared->written[segment / SEGMENT]);
    usleep(20);
    SET(shared->synced[segment / SEGMENT], covered);
    SET(shared->syncing, false);
    did_io = true;
}

/* What recovery would find after a crash now, given that it would find the log up to known. */
static uint64_t survives(uint64_t known)
{
    while (GET(shared->synced[known / SEGMENT]) > known)
        known = GET(shared->synced[known / SEGMENT]);
    return known;
}

/* Returns the end of the new record. */
static uint64_t insert(int me, unsigned length)
{
    lp_LWLockAcquire(&shared->insert_lock, LP_EXCLUSIVE, shared->backends, me);
    uint64_t start = GET(shared->inserted), end = start + length;
    if (end > RING)
        CHECK(lp_AdvanceXLInsertBuffer(&shared->wal, end - RING, CALLER(me)));
    for (uint64_t at = start; at < end; at++)
        shared->ring[at % RING] = byte_at(at);
    atomic_store_explicit(&shared->inserted, end, memory_order_release);
    lp_LWLockRelease(&shared->insert_lock, LP_EXCLUSIVE, shared->backends, me);
    return end;
}

static void *backend(void *number)
{
    int me = (int)(intptr_t)number;
    unsigned seed = (unsigned)me + 1;
    uint64_t durable = START, last_flush = START, last_write = START;

    for (unsigned round = 1; round <= ROUNDS; round++) {
        uint64_t record = insert(me, 1 + (unsigned)rand_r(&seed) % LONGEST_RECORD);
        int dice = rand_r(&seed) % 16;

        if (dice < 10) {
            bool due = lp_GetFlushRecPtr(&shared->wal) < record;

            did_io = false;
            CHECK(lp_XLogFlush(&shared->wal, record, CALLER(me)));
            CHECK(record <= (durable = survives(durable)));
            if (due && !did_io)
                COUNT(shared->grouped);
        } else if (dice < 12) {
            lp_XLogBackgroundFlush(&shared->wal, record, dice == 10, CALLER(me));
            CHECK(record <= (dice == 10 ? lp_GetFlushRecPtr : lp_GetXLogWriteRecPtr)(&shared->wal));
        } else if (dice == 12) {
            CHECK(!lp_XLogFlush(&shared->wal, UINT64_MAX, CALLER(me)));
            CHECK(!lp_AdvanceXLInsertBuffer(&shared->wal, UINT64_MAX, CALLER(me)));
            lp_XLogBackgroundFlush(&shared->wal, UINT64_MAX, true, CALLER(me));
        }

        uint64_t flush = lp_GetFlushRecPtr(&shared->wal);
        uint64_t write = lp_GetXLogWriteRecPtr(&shared->wal);
        CHECK(last_flush <= flush && last_write <= write && flush <= write);
        CHECK(flush <= (durable = survives(durable)));
        last_flush = flush, last_write = write;

        if (stray_every && round % stray_every == 0) {
            int other = rand_r(&seed) % BACKENDS;

            COUNT(shared->strays[other]);
            CHECK(sem_post(&shared->backends[other].sem) == 0);
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    CHECK(argc == 4);
    alarm(100);
    method = strcmp(argv[2], "fsync") == 0 ? LP_FSYNC : LP_OPEN_SYNC;
    stray_every = (unsigned)atoi(argv[3]);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(shared != MAP_FAILED);
    memset(shared->members, 0xa5, sizeof shared->members); /* they need no initialisation */
    for (int b = 0; b < BACKENDS; b++)
        CHECK(lp_BackendInitialize(&shared->backends[b]) == 0);
    lp_LWLockInitialize(&shared->insert_lock);
    CHECK(!lp_WALInitialize(&shared->wal, 0, method, START));
    CHECK(!lp_WALInitialize(&shared->wal, SEGMENT + 1, method, START));
    CHECK(!lp_WALInitialize(&shared->wal, SEGMENT, LP_OPEN_SYNC + 1, START));
    CHECK(lp_WALInitialize(&shared->wal, SEGMENT, method, START));
    shared->inserted = shared->next_to_write = START;

    run_backends(argv[1], BACKENDS, backend);

    CHECK(lp_XLogFlush(&shared->wal, shared->inserted, CALLER(0)));
    CHECK(survives(START) == shared->inserted);
    for (int b = 0; b < BACKENDS; b++) {
        int posts;

        CHECK(sem_getvalue(&shared->backends[b].sem, &posts) == 0 && posts == shared->strays[b]);
        lp_BackendDestroy(&shared->backends[b]);
    }
    printf("%lu %lu\n", GET(shared->grouped), GET(shared->overlaps));
    return 0;
}
