/* Puts a c_ref lock under the scenarios. */
#include "subject.h"

#include <lockproof/lwlock.h>

static lp_backend backends[BACKENDS];
static lp_lwlock locks[LOCKS];
static _Atomic uint64_t variables[LOCKS];

static lp_mode c_ref_mode(subject_mode mode)
{
    return mode == MODE_SHARED ? LP_SHARED : LP_EXCLUSIVE;
}

void subject_init(void)
{
#ifdef DIRTY_SLOTS
    __builtin_memset(backends, 1, sizeof backends);
    for (int b = 0; b < BACKENDS; b++)
        backends[b].sem = (lp_semaphore){0}; /* the checkers' port_sem_init does nothing */
#endif
    for (int b = 0; b < BACKENDS; b++)
        lp_BackendInitialize(&backends[b]);
    for (int lock = 0; lock < LOCKS; lock++)
        lp_LWLockInitialize(&locks[lock]);
}

lp_semaphore *subject_semaphore(int backend)
{
    return &backends[backend].sem;
}

const void *subject_lock(int lock)
{
    return &locks[lock];
}

void subject_acquire(int me, int lock, subject_mode mode)
{
    lp_LWLockAcquire(&locks[lock], c_ref_mode(mode), backends, me);
}

bool subject_conditional_acquire(int me, int lock, subject_mode mode)
{
    return lp_LWLockConditionalAcquire(&locks[lock], c_ref_mode(mode), backends, me);
}

bool subject_acquire_or_wait(int me, int lock, subject_mode mode)
{
    return lp_LWLockAcquireOrWait(&locks[lock], c_ref_mode(mode), backends, me);
}

void subject_release(int me, int lock, subject_mode mode)
{
    lp_LWLockRelease(&locks[lock], c_ref_mode(mode), backends, me);
}

uint64_t subject_read_var(int lock)
{
    return port_load(&variables[lock]);
}

bool subject_wait_for_var(int me, int lock, uint64_t oldval, uint64_t *newval)
{
    return lp_LWLockWaitForVar(&locks[lock], &variables[lock], oldval, newval, backends, me);
}

void subject_update_var(int me, int lock, uint64_t value)
{
    lp_LWLockUpdateVar(&locks[lock], &variables[lock], value, backends, me);
}

void subject_release_clear_var(int me, int lock, uint64_t value)
{
    lp_LWLockReleaseClearVar(&locks[lock], &variables[lock], value, backends, me);
}
