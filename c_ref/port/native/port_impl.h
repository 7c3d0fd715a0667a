/* The real machine: C11 atomics and POSIX semaphores. */
#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define C11_ORDER(order)                                                                           \
    ((order) == ORDER_FULL      ? memory_order_seq_cst                                             \
     : (order) == ORDER_ACQUIRE ? memory_order_acquire                                             \
     : (order) == ORDER_RELEASE ? memory_order_release                                             \
                                : memory_order_relaxed)
/* A swap that fails is still a barrier, and a walker of the lockless queue relies on that. */
#define C11_FAILURE(order) C11_ORDER((order) == ORDER_RELEASE ? ORDER_NONE : (order))

/* A seq_cst read-modify-write is a full barrier on x86. Elsewhere it needs a fence on each side. */
static inline uint64_t native_fence_beside(int order, uint64_t result)
{
#if !defined(__x86_64__) && !defined(__i386__)
    if (order == ORDER_FULL)
        atomic_thread_fence(memory_order_seq_cst);
#endif
    (void)order;
    return result;
}
#define NATIVE_ORDERED(order, operation)                                                           \
    (native_fence_beside(order, 0), native_fence_beside(order, operation))

#define port_load(p) atomic_load_explicit(p, memory_order_relaxed)
#define port_store(p, v) atomic_store_explicit(p, v, memory_order_relaxed)
/* ThreadSanitizer follows these, and cannot follow a fence. */
#define port_load_acquire(p) atomic_load_explicit(p, memory_order_acquire)
#define port_store_release(p, v) atomic_store_explicit(p, v, memory_order_release)
#define PORT_RMW(op, p, v, order)                                                                  \
    NATIVE_ORDERED(order, atomic_##op##_explicit(p, v, C11_ORDER(order)))
#define port_cas(p, expected, desired, order)                                                      \
    NATIVE_ORDERED(order, atomic_compare_exchange_strong_explicit(                                 \
                              p, expected, desired, C11_ORDER(order), C11_FAILURE(order)))
#define port_fence(order) atomic_thread_fence(C11_ORDER(order))
#define port_spin() ((void)sched_yield())

#define port_sem_init(sem) sem_init(sem, 1, 0)
#define port_sem_destroy(sem) ((void)sem_destroy(sem))

/* A lock that cannot sleep or wake can neither go on safely nor back out, so these abort. */
static inline void port_sem_wait(lp_semaphore *sem)
{
    while (sem_wait(sem) != 0) {
        if (errno != EINTR) {
            perror("lockproof: sem_wait");
            abort();
        }
    }
}

static inline void port_sem_post(lp_semaphore *sem)
{
    if (sem_post(sem) != 0) {
        perror("lockproof: sem_post");
        abort();
    }
}
