/* Any lock of c_ref, which is linked as a library would be. */
#include "bench.h"

#include <lockproof/lwlock.h>
#include <stdlib.h>

static struct {
    lp_lwlock lock;
    _Alignas(128) lp_backend backends[];
} *shared_state;
static int my_number;

size_t bench_bytes(int backends)
{
    return sizeof *shared_state + (size_t)backends * sizeof(lp_backend);
}

void bench_initialize(void *memory, int backends)
{
    shared_state = memory;
    lp_LWLockInitialize(&shared_state->lock);
    for (int b = 0; b < backends; b++)
        if (lp_BackendInitialize(&shared_state->backends[b]) != 0)
            abort();
}

void bench_attach(int me)
{
    my_number = me;
}

void bench_acquire(bool shared)
{
    lp_LWLockAcquire(&shared_state->lock, shared ? LP_SHARED : LP_EXCLUSIVE, shared_state->backends,
                     my_number);
}

void bench_release(bool shared)
{
    lp_LWLockRelease(&shared_state->lock, shared ? LP_SHARED : LP_EXCLUSIVE, shared_state->backends,
                     my_number);
}
