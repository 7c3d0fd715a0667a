/*
 * Comes before a PostgreSQL source file, and gives it the little that it needs of a backend
 * process: its own MyProc and the like, a semaphore, interrupts, and somewhere for errors to go.
 */
#ifndef PROCESS_H
#define PROCESS_H

#include <sched.h>
#include <sys/types.h>

/* GenMC has its own C library headers, which lack these. */
typedef __uid_t uid_t;
typedef __gid_t gid_t;
#define static_assert _Static_assert

#include "postgres.h"

#include "engine.h"
#include "tree_facts.h" /* the runner writes this: see lockproof/review/facts.py */

#define ExceptionalCondition(condition, ...) port_assert_failed(condition)

#include "process_errors.h"
#include "process_strings.h"

/* The runner wraps accesses to fields that are raced on purpose in these. */
#define RACY_LOAD(field) ((__typeof__(field))port_load((_Atomic __typeof__(field) *)&(field)))
#define RACY_STORE(field, value) port_store((_Atomic __typeof__(field) *)&(field), value)

/* These turn the tree's declarations of the variables into declarations of functions. */
#define MyProc (*process_proc())
#define MyProcNumber (*process_number())
#define MyBackendId (*process_number())
#define MyProcPid (*process_pid())
#define IsUnderPostmaster (*process_under_postmaster())
#define InterruptPending (*process_interrupt_pending())
#define QueryCancelPending (*process_interrupt_pending())
#define QueryCancelHoldoffCount (*process_cancel_holdoffs())
#define InterruptHoldoffCount (*process_holdoffs())
#define CritSectionCount (*process_critical_sections())
#define my_wait_event_info (*process_wait_event())

#include "miscadmin.h"
#include "storage/lwlock.h"
#include "storage/proc.h"
#include "utils/wait_event.h"

/* A scenario that sets WATCH_SLEEPS defines this. It runs just before each wait for a post. */
#ifdef WATCH_SLEEPS
void scenario_before_sleep(int me);
#define PGSemaphoreLock(sem)                                                                       \
    (scenario_before_sleep(engine_me()), port_sem_wait((lp_semaphore *)(sem)))
#else
#define PGSemaphoreLock(sem) port_sem_wait((lp_semaphore *)(sem))
#endif
#define PGSemaphoreUnlock(sem) port_sem_post((lp_semaphore *)(sem))
#define pg_usleep(microseconds) ((void)(microseconds), port_spin())
#define sched_yield() (port_spin(), 0)

#endif
