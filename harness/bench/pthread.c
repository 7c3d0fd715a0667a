/* The system's reader-writer lock, with its default policy. Its atomics cannot be counted. */
#include "bench.h"

#include <pthread.h>

static pthread_rwlock_t *lock;

size_t bench_bytes(int backends)
{
    (void)backends;
    return sizeof *lock;
}

void bench_initialize(void *memory, int backends)
{
    pthread_rwlockattr_t attributes;

    (void)backends;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_rwlock_init(lock = memory, &attributes);
}

void bench_attach(int me)
{
    (void)me;
}

void bench_acquire(bool shared)
{
    (shared ? pthread_rwlock_rdlock : pthread_rwlock_wrlock)(lock);
}

void bench_release(bool shared)
{
    (void)shared;
    pthread_rwlock_unlock(lock);
}
