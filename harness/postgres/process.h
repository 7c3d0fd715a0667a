/*
 * Comes before a PostgreSQL source file, and gives it the little that it needs of a backend
 * process: its own MyProc and the like, a semaphore, and somewhere for errors to go.
 */
#ifndef PROCESS_H
#define PROCESS_H

#include <sys/types.h>

/* GenMC has its own C library headers, which lack these. */
typedef __uid_t uid_t;
typedef __gid_t gid_t;

#include "postgres.h"

#include "engine.h"

#define ExceptionalCondition(condition, ...) port_assert_failed(condition)

#undef elog
#undef ereport
#define elog(level, ...) ((level) >= ERROR ? port_fail("NoCrash", "elog " #__VA_ARGS__) : (void)0)
#define ereport(level, ...) elog(level, __VA_ARGS__)

/* These turn the tree's declarations of the variables into declarations of functions. */
#define MyProc (*process_proc())
#define MyProcNumber (*process_number())
#define MyProcPid (*process_pid())
#define InterruptHoldoffCount (*process_holdoffs())
#define my_wait_event_info (*process_wait_event())

#include "miscadmin.h"
#include "storage/lwlock.h"
#include "storage/proc.h"
#include "utils/wait_event.h"

#define PGSemaphoreLock(sem) port_sem_wait((lp_semaphore *)(sem))
#define PGSemaphoreUnlock(sem) port_sem_post((lp_semaphore *)(sem))

/* For GenMC the runner wraps accesses to fields that are raced on purpose in these. */
#define RACY_LOAD(field) port_load((_Atomic __typeof__(field) *)&(field))
#define RACY_STORE(field, value) port_store((_Atomic __typeof__(field) *)&(field), value)

#endif
