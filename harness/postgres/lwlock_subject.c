/* Puts a PostgreSQL tree's lwlock.c under the scenarios, through its public calls alone. */
#include "process.h"

#include "subject.h"

/* Under GenMC each backend has its own copy of the file, and copies.h defines this to pick one. */
#ifndef AS_BACKEND
#define AS_BACKEND(me, function, ...) ((void)(me), function(__VA_ARGS__))
#endif

static PGPROC procs[BACKENDS];
static lp_semaphore semaphores[BACKENDS];
static PROC_HDR proc_header = {.allProcs = procs, .allProcCount = BACKENDS};

PROC_HDR *ProcGlobal = &proc_header;
bool IsUnderPostmaster = true;
int MaxBackends = BACKENDS;

static struct {
    PGPROC *proc;
    ProcNumber number;
    uint32 holdoffs;
    uint32 *wait_event;
} processes[BACKENDS];

static LWLock locks[LOCKS];
static pg_atomic_uint64 variables[LOCKS];

PGPROC **process_proc(void)
{
    return &processes[engine_me()].proc;
}

ProcNumber *process_number(void)
{
    return &processes[engine_me()].number;
}

volatile uint32 *process_holdoffs(void)
{
    return &processes[engine_me()].holdoffs;
}

uint32 **process_wait_event(void)
{
    return &processes[engine_me()].wait_event;
}

static LWLockMode postgres_mode(subject_mode mode)
{
    return mode == MODE_SHARED ? LW_SHARED : LW_EXCLUSIVE;
}

/* Every other field of a PGPROC starts as zero. */
void subject_init(void)
{
    for (int b = 0; b < BACKENDS; b++) {
        procs[b].sem = (PGSemaphore)&semaphores[b];
        processes[b].proc = &procs[b];
        processes[b].number = b;
        processes[b].wait_event = &procs[b].wait_event_info;
    }
    for (int lock = 0; lock < LOCKS; lock++)
        AS_BACKEND(0, LWLockInitialize, &locks[lock], LWTRANCHE_WAL_INSERT);
}

lp_semaphore *subject_semaphore(int backend)
{
    return &semaphores[backend];
}

const void *subject_lock(int lock)
{
    return &locks[lock];
}

void subject_acquire(int me, int lock, subject_mode mode)
{
    AS_BACKEND(me, LWLockAcquire, &locks[lock], postgres_mode(mode));
}

bool subject_conditional_acquire(int me, int lock, subject_mode mode)
{
    return AS_BACKEND(me, LWLockConditionalAcquire, &locks[lock], postgres_mode(mode));
}

bool subject_acquire_or_wait(int me, int lock, subject_mode mode)
{
    return AS_BACKEND(me, LWLockAcquireOrWait, &locks[lock], postgres_mode(mode));
}

void subject_release(int me, int lock, subject_mode mode)
{
    (void)mode;
    AS_BACKEND(me, LWLockRelease, &locks[lock]);
}

uint64_t subject_read_var(int lock)
{
    return pg_atomic_read_u64(&variables[lock]);
}

bool subject_wait_for_var(int me, int lock, uint64_t oldval, uint64_t *newval)
{
    return AS_BACKEND(me, LWLockWaitForVar, &locks[lock], &variables[lock], oldval, newval);
}

void subject_update_var(int me, int lock, uint64_t value)
{
    AS_BACKEND(me, LWLockUpdateVar, &locks[lock], &variables[lock], value);
}

void subject_release_clear_var(int me, int lock, uint64_t value)
{
    AS_BACKEND(me, LWLockReleaseClearVar, &locks[lock], &variables[lock], value);
}
