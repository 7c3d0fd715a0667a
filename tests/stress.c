/*
 * Hammers a c_ref library through its public header, with every call.
 *
 *   stress threads|processes STRAY_POSTS_EVERY [lock-calls]
 *
 * 0 is for no stray posts, and lock-calls leaves out the variable calls.
 *
 * Exits with 0 if the guarded data, the semaphores and the locks all end as they should.
 */
#define _DEFAULT_SOURCE
#include <lockproof/lwlock.h>

#include "workers.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define BACKENDS 6
#define LOCKS 2
#define ROUNDS 10000

static struct {
    lp_backend backends[BACKENDS];
    struct guarded {
        lp_lwlock lock;
        _Atomic uint64_t var;
        unsigned long entered, left;
    } guarded[LOCKS];
    _Atomic unsigned long writes[LOCKS], sleeps;
    _Atomic int strays[BACKENDS];
} *shared;

static unsigned stray_every;
static bool variable_calls;

static bool take(lp_lwlock *lock, lp_mode mode, int me, unsigned dice)
{
    if (dice == 0)
        return lp_LWLockConditionalAcquire(lock, mode, shared->backends, me);
    if (dice == 1)
        return lp_LWLockAcquireOrWait(lock, mode, shared->backends, me);
    if (!lp_LWLockAcquire(lock, mode, shared->backends, me))
        atomic_fetch_add_explicit(&shared->sleeps, 1, memory_order_relaxed);
    return true;
}

static void one_round(int me, unsigned *seed)
{
    int which = rand_r(seed) % LOCKS;
    struct guarded *it = &shared->guarded[which];
    lp_mode mode = rand_r(seed) % 2 ? LP_SHARED : LP_EXCLUSIVE;
    uint64_t value;

    if (variable_calls && rand_r(seed) % 8 == 0)
        lp_LWLockWaitForVar(&it->lock, &it->var, 0, &value, shared->backends, me);
    if (!take(&it->lock, mode, me, (unsigned)rand_r(seed) % 6))
        return;
    CHECK(it->entered == it->left);
    if (mode == LP_EXCLUSIVE)
        it->entered++;
    if (rand_r(seed) % 16 == 0)
        sched_yield();
    if (mode == LP_SHARED) {
        CHECK(it->entered == it->left);
        lp_LWLockRelease(&it->lock, mode, shared->backends, me);
    } else {
        if (variable_calls)
            lp_LWLockUpdateVar(&it->lock, &it->var, 1, shared->backends, me);
        it->left++;
        atomic_fetch_add_explicit(&shared->writes[which], 1, memory_order_relaxed);
        if (variable_calls)
            lp_LWLockReleaseClearVar(&it->lock, &it->var, 0, shared->backends, me);
        else
            lp_LWLockRelease(&it->lock, mode, shared->backends, me);
    }
}

static void *backend(void *number)
{
    int me = (int)(intptr_t)number;
    unsigned seed = (unsigned)me + 1;

    for (unsigned round = 1; round <= ROUNDS; round++) {
        one_round(me, &seed);
        if (stray_every && round % stray_every == 0) {
            int other = rand_r(&seed) % BACKENDS;

            shared->strays[other]++;
            CHECK(sem_post(&shared->backends[other].sem) == 0);
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    CHECK(argc == 3 || argc == 4);
    variable_calls = argc == 3;
    alarm(60);
    stray_every = (unsigned)atoi(argv[2]);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(shared != MAP_FAILED);
    for (int b = 0; b < BACKENDS; b++)
        CHECK(lp_BackendInitialize(&shared->backends[b]) == 0);
    for (int lock = 0; lock < LOCKS; lock++)
        lp_LWLockInitialize(&shared->guarded[lock].lock);

    run_backends(argv[1], BACKENDS, backend);

    CHECK(shared->sleeps > 0);
    for (int lock = 0; lock < LOCKS; lock++) {
        struct guarded *it = &shared->guarded[lock];

        CHECK(it->entered == shared->writes[lock] && it->left == shared->writes[lock]);
        CHECK(lp_LWLockConditionalAcquire(&it->lock, LP_EXCLUSIVE, shared->backends, 0));
        lp_LWLockRelease(&it->lock, LP_EXCLUSIVE, shared->backends, 0);
    }
    for (int b = 0; b < BACKENDS; b++) {
        int posts;

        CHECK(sem_getvalue(&shared->backends[b].sem, &posts) == 0 && posts == shared->strays[b]);
        lp_BackendDestroy(&shared->backends[b]);
    }
    return 0;
}
