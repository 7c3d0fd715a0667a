/*
 * A reader-writer lock that follows the protocol of PostgreSQL's LWLock.
 *
 * Every variant implements this header; choose one by the library you link. All who share a lock
 * must link the same one.
 *
 * Each thread or process is a backend, with a number and a slot in one array of lp_backend. Locks
 * and slots refer to each other by number only, so they work in shared memory at any address. Each
 * call takes that array, and the caller's number as me. A backend may hold several locks. It must
 * not ask for a lock that it already holds.
 *
 * The fields of these structures are private.
 */
#ifndef LOCKPROOF_LWLOCK_H
#define LOCKPROOF_LWLOCK_H

#include <lockproof/semaphore.h>
#include <stdbool.h>
#include <stdint.h>

#ifndef LP_MAX_BACKENDS
#define LP_MAX_BACKENDS ((UINT32_C(1) << 18) - 1)
#endif

typedef enum lp_mode { LP_EXCLUSIVE, LP_SHARED } lp_mode;

typedef struct lp_backend {
    lp_semaphore sem;
    _Atomic uint32_t lwWaiting;
    int lwWaitMode;
    int next, prev;
    _Atomic int lwWaitLink; /* this and the next are for the lockless locks */
    int lwReleaseLink;
} lp_backend;

typedef struct lp_waitlist {
    int head, tail;
} lp_waitlist;

typedef struct lp_lwlock {
    _Atomic uint32_t state;
    lp_waitlist waiters;
    _Atomic int opener, usagecount; /* for the fair locks */
    _Atomic uint64_t state64;       /* all that the lockless locks use */
} lp_lwlock;

/* Returns 0, or -1 with errno set if the semaphore cannot be made. */
int lp_BackendInitialize(lp_backend *backend);
void lp_BackendDestroy(lp_backend *backend);

void lp_LWLockInitialize(lp_lwlock *lock);

/* Waits for the lock and takes it. Returns false if that took a sleep. */
bool lp_LWLockAcquire(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me);

/* Takes the lock if that needs no wait, and says whether it did. */
bool lp_LWLockConditionalAcquire(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me);

/* Takes the lock and returns true, or sleeps until some wakeup and returns false without it. */
bool lp_LWLockAcquireOrWait(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me);

/* mode is the one in which the lock was taken. */
void lp_LWLockRelease(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me);

/*
 * Waits until the lock has no exclusive holder (returns true) or *var differs from oldval (returns
 * false, with the value in *newval). It is no barrier: fence before you rely on other data.
 */
bool lp_LWLockWaitForVar(lp_lwlock *lock, _Atomic uint64_t *var, uint64_t oldval, uint64_t *newval,
                         lp_backend *backends, int me);

/* For the exclusive holder: sets *var and wakes those who wait for it. */
void lp_LWLockUpdateVar(lp_lwlock *lock, _Atomic uint64_t *var, uint64_t value,
                        lp_backend *backends, int me);

/* For the exclusive holder: sets *var, then releases. */
void lp_LWLockReleaseClearVar(lp_lwlock *lock, _Atomic uint64_t *var, uint64_t value,
                              lp_backend *backends, int me);

#endif
