/*
 * Hammers the sinval library through its public header.
 *
 *   sinval_stress threads|processes
 *
 * Two backends send, and five read, each in its own way.
 * Each reader checks that it gets each writer's messages in order, with gaps only where it was
 * reset or had left, and that a receive gets all that was sent before it. Exits with 0 if so, and
 * if signals, resets and nested receives all happened.
 */
#define _DEFAULT_SOURCE
#include <lockproof/sinval.h>

#include "workers.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SEND_ONLY, SENDS_AND_READS, EAGER, IDLE, TRANSIENT, STUCK, BACKENDS };
#define WRITERS 2
#define MESSAGES_EACH (20 * LP_SINVAL_RING + 20000)
#define LONGEST_SEND 100

static struct {
    lp_backend backends[BACKENDS];
    _Atomic uint64_t begun[WRITERS], finished[WRITERS];
    _Atomic unsigned long signals, resets[BACKENDS], nested;
} *shared;
static lp_sinval *queue;

typedef struct backend {
    int me;
    unsigned seed;
    uint64_t next[WRITERS], excused[WRITERS];
    bool nesting;
    lp_sinval_hooks hooks;
} backend;

/* The counters are relaxed where they can be, so as to hide no missing barrier in the library. */
#define PEEK(counter) atomic_load_explicit(&(counter), memory_order_relaxed)
#define COUNT(counter) atomic_fetch_add_explicit(&(counter), 1, memory_order_relaxed)

static void excuse_what_has_begun(backend *self)
{
    for (int w = 0; w < WRITERS; w++)
        self->excused[w] = PEEK(shared->begun[w]);
}

static void receive(backend *self)
{
    uint64_t sent[WRITERS];

    for (int w = 0; w < WRITERS; w++)
        sent[w] = atomic_load_explicit(&shared->finished[w], memory_order_acquire);
    lp_ReceiveSharedInvalidMessages(queue, &self->hooks, shared->backends, self->me);
    for (int w = 0; w < WRITERS; w++)
        CHECK(self->next[w] >= sent[w] || self->excused[w] >= sent[w]);
}

static void invalidate(void *context, int me, lp_sinval_message message)
{
    backend *self = context;
    uint64_t w = message % WRITERS, serial = message / WRITERS;

    CHECK(me == self->me);
    CHECK(serial == self->next[w] || (serial > self->next[w] && serial <= self->excused[w]));
    self->next[w] = serial + 1;
    self->excused[w] = 0;
    if (!self->nesting && rand_r(&self->seed) % 50 == 0) {
        self->nesting = true;
        receive(self);
        self->nesting = false;
        COUNT(shared->nested);
    }
}

static void reset(void *context, int me)
{
    backend *self = context;
    uint64_t unread_or_asked = 0;

    excuse_what_has_begun(self);
    for (int w = 0; w < WRITERS; w++)
        unread_or_asked += self->excused[w] - self->next[w];
    CHECK(unread_or_asked > LP_SINVAL_RING);
    COUNT(shared->resets[me]);
}

static void wake(void *context, int target)
{
    (void)context;
    CHECK(target != SEND_ONLY);
    COUNT(shared->signals);
    sched_yield();
}

static void send_some(backend *self)
{
    lp_sinval_message messages[LONGEST_SEND];
    uint64_t first = PEEK(shared->begun[self->me]);
    size_t count = (size_t)rand_r(&self->seed) % (rand_r(&self->seed) % 8 ? 4 : LONGEST_SEND + 1);

    for (size_t i = 0; i < count; i++)
        messages[i] = (first + i) * WRITERS + (uint64_t)self->me;
    atomic_store_explicit(&shared->begun[self->me], first + count, memory_order_relaxed);
    lp_SendSharedInvalidMessages(queue, messages, count, &self->hooks, shared->backends, self->me);
    atomic_store_explicit(&shared->finished[self->me], first + count, memory_order_release);
}

static bool sending(int w)
{
    return PEEK(shared->finished[w]) < MESSAGES_EACH;
}

static void one_round(backend *self)
{
    int me = self->me;

    if (me < WRITERS && sending(me))
        send_some(self);
    if (me == SENDS_AND_READS || me == EAGER || me == TRANSIENT)
        receive(self);
    while (me == IDLE && lp_CatchupInterruptPending(queue, me))
        receive(self);
    if (me == TRANSIENT && rand_r(&self->seed) % 8 == 0) {
        lp_CleanupInvalidationState(queue, shared->backends, me);
        CHECK(lp_SharedInvalBackendInit(queue, false, shared->backends, me));
        excuse_what_has_begun(self);
    }
    if (me >= WRITERS || rand_r(&self->seed) % 64 == 0)
        sched_yield();
}

static void *run_backend(void *number)
{
    backend self = {.me = (int)(intptr_t)number};

    self.seed = (unsigned)self.me + 1;
    self.hooks = (lp_sinval_hooks){invalidate, reset, wake, &self};
    while (sending(SEND_ONLY) || sending(SENDS_AND_READS))
        one_round(&self);
    if (self.me != SEND_ONLY)
        receive(&self);
    return NULL;
}

static void *shared_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    CHECK(memory != MAP_FAILED);
    return memory;
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    alarm(100);
    shared = shared_memory(sizeof *shared);
    queue = shared_memory(lp_SharedInvalShmemSize(BACKENDS));
    lp_SharedInvalShmemInit(queue, BACKENDS);
    for (int b = 0; b < BACKENDS; b++) {
        CHECK(lp_BackendInitialize(&shared->backends[b]) == 0);
        CHECK(lp_SharedInvalBackendInit(queue, b == SEND_ONLY, shared->backends, b));
    }

    run_backends(argv[1], BACKENDS, run_backend);

    CHECK(shared->signals > 0 && shared->nested > 0 && shared->resets[STUCK] == 1);
    for (int b = 0; b < BACKENDS; b++)
        lp_BackendDestroy(&shared->backends[b]);
    return 0;
}
