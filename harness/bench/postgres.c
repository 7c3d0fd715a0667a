/* A tree's lwlock.c. It sleeps and spins as c_ref does: on POSIX semaphores, and by yielding. */
#include "postgres.h"

#include "bench.h"
#include "miscadmin.h"
#include "storage/proc.h"
#include "storage/spin.h"
#include "tree_facts.h"

#include <sched.h>
#include <semaphore.h>

PGPROC *MyProc;
PROC_HDR *ProcGlobal;
int MyProcNumber;
volatile uint32 InterruptHoldoffCount;
uint32 *my_wait_event_info;

static struct {
    LWLockPadded padded;
    PROC_HDR header;
    _Alignas(128) PGPROC procs[];
} *shared_state;

void PGSemaphoreLock(PGSemaphore semaphore)
{
    while (sem_wait((sem_t *)semaphore) != 0) {
    }
}

void PGSemaphoreUnlock(PGSemaphore semaphore)
{
    sem_post((sem_t *)semaphore);
}

void perform_spin_delay(SpinDelayStatus *status)
{
    (void)status;
    sched_yield();
}

void finish_spin_delay(SpinDelayStatus *status)
{
    (void)status;
}

int s_lock(volatile slock_t *lock, const char *file, int line, const char *function)
{
    (void)file, (void)line, (void)function;
    while (TAS(lock))
        sched_yield();
    return 0;
}

size_t bench_bytes(int backends)
{
    return sizeof *shared_state + (size_t)backends * (sizeof(PGPROC) + sizeof(sem_t));
}

void bench_initialize(void *memory, int backends)
{
    shared_state = memory;
    ProcGlobal = &shared_state->header;
    ProcGlobal->allProcs = shared_state->procs;
    LWLockInitialize(&shared_state->padded.lock, LWTRANCHE_WAL_INSERT);
    for (int b = 0; b < backends; b++) {
        sem_t *semaphore = (sem_t *)&shared_state->procs[backends] + b;

        INITIALIZE_PROC(&shared_state->procs[b], b);
        sem_init(semaphore, 1, 0);
        shared_state->procs[b].sem = (PGSemaphore)semaphore;
    }
}

void bench_attach(int me)
{
    MyProcNumber = me;
    MyProc = &shared_state->procs[me];
    my_wait_event_info = &MyProc->wait_event_info;
}

void bench_acquire(bool shared)
{
    LWLockAcquire(&shared_state->padded.lock, shared ? LW_SHARED : LW_EXCLUSIVE);
}

void bench_release(bool shared)
{
    (void)shared;
    LWLockRelease(&shared_state->padded.lock);
}
