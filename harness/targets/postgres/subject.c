/* Puts a PostgreSQL tree's lwlock.c under the scenarios, through its public calls alone. */
#include "prelude.h"

#define AUXILIARIES (BACKENDS > 1)
#include "processes.h"
#include "storage/spin.h"
#include "tree_subject.h"

static lp_semaphore semaphores[BACKENDS];
static LWLock locks[LOCKS];

/* Up to PostgreSQL 16 the calls take a plain uint64, and from 17 an atomic one. */
static _Atomic uint64 variables[LOCKS];
#define VARIABLE(lock) ((void *)&variables[lock])

#ifdef TREE_HAS_ShmemLock
/* In some trees LWLockInitialize looks up the tranche's name, which can take this. */
static slock_t shmem_lock;
slock_t *ShmemLock = &shmem_lock;
#endif

#if PG_VERSION_NUM < 170000
/* Up to PostgreSQL 16 these are in a generated file of their own. */
const char *const IndividualLWLockNames[NUM_INDIVIDUAL_LWLOCKS] = {
    [0 ... NUM_INDIVIDUAL_LWLOCKS - 1] = "Individual"};
#endif

static LWLockMode postgres_mode(subject_mode mode)
{
    return mode == MODE_SHARED ? LW_SHARED : LW_EXCLUSIVE;
}

#ifdef TRACK_HELD_LOCKS
static int holds[BACKENDS][LOCKS];

/* After each call: lwlock.c must know what the backend holds, and hold off interrupts just then. */
static void track(int me, int lock, int change)
{
    bool any = false;

    holds[me][lock] += change;
    for (int other = 0; other < LOCKS; other++) {
        any |= holds[me][other] > 0;
        ORACLE(HeldLocksAreTracked,
               AS_BACKEND(me, LWLockHeldByMe, (&locks[other])) == (holds[me][other] > 0),
               "LWLockHeldByMe gives the wrong answer");
    }
    ORACLE(HeldLocksAreTracked, (InterruptHoldoffCount > 0) == any,
           "interrupts are held off with no lock, or allowed under one");
}
#else
#define track(me, lock, change) ((void)0)
#endif

void subject_init(void)
{
    for (int b = 0; b < BACKENDS; b++) {
        start_process(b);
        procs[b].sem = (PGSemaphore)&semaphores[b];
    }
    for (int lock = 0; lock < LOCKS; lock++)
        subject_initialize(0, lock, LWTRANCHE_WAL_INSERT);
}

void subject_initialize(int me, int lock, int tranche)
{
    AS_BACKEND(me, LWLockInitialize, (&locks[lock], tranche));
}

bool subject_shows_a_wait(int b)
{
    return procs[b].wait_event_info != 0;
}

bool subject_shows_lock_wait(int b)
{
    return (uint32)procs[b].wait_event_info == (PG_WAIT_LWLOCK | LWTRANCHE_WAL_INSERT);
}

lp_semaphore *subject_semaphore(int backend)
{
    return &semaphores[backend];
}

const void *subject_lock(int lock)
{
    return &locks[lock];
}

bool subject_acquire_at_once(int me, int lock, subject_mode mode)
{
    bool at_once = AS_BACKEND(me, LWLockAcquire, (&locks[lock], postgres_mode(mode)));

    track(me, lock, 1);
    return at_once;
}

void subject_acquire(int me, int lock, subject_mode mode)
{
    subject_acquire_at_once(me, lock, mode);
}

bool subject_conditional_acquire(int me, int lock, subject_mode mode)
{
    bool granted = AS_BACKEND(me, LWLockConditionalAcquire, (&locks[lock], postgres_mode(mode)));

    track(me, lock, granted);
    return granted;
}

bool subject_acquire_or_wait(int me, int lock, subject_mode mode)
{
    bool granted = AS_BACKEND(me, LWLockAcquireOrWait, (&locks[lock], postgres_mode(mode)));

    track(me, lock, granted);
    return granted;
}

void subject_release(int me, int lock, subject_mode mode)
{
    (void)mode;
#ifdef TRACK_HELD_LOCKS
    /* The second backend lets go of a lone hold as error recovery would. */
    if (me == 1 && LOCKS == 1 && holds[me][lock] == 1) {
        AS_BACKEND(me, LWLockReleaseAll, ());
        RESUME_INTERRUPTS();
    } else
#endif
        AS_BACKEND(me, LWLockRelease, (&locks[lock]));
    track(me, lock, -1);
}

uint64_t subject_read_var(int lock)
{
    return port_load(&variables[lock]);
}

bool subject_wait_for_var(int me, int lock, uint64_t oldval, uint64_t *newval)
{
    bool found_free =
        AS_BACKEND(me, LWLockWaitForVar, (&locks[lock], VARIABLE(lock), oldval, newval));

    track(me, lock, 0);
    return found_free;
}

void subject_update_var(int me, int lock, uint64_t value)
{
    AS_BACKEND(me, LWLockUpdateVar, (&locks[lock], VARIABLE(lock), value));
    track(me, lock, 0);
}

void subject_release_clear_var(int me, int lock, uint64_t value)
{
    AS_BACKEND(me, LWLockReleaseClearVar, (&locks[lock], VARIABLE(lock), value));
    track(me, lock, -1);
}

/* Only the scenarios that need these have them, so that a change to one leaves the rest alone. */
#ifdef RARER_CALLS
#include "rarer_calls.h"
#endif
