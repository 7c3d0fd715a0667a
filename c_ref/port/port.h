/*
 * All that lock code needs from a machine. The include path picks the port_impl.h that supplies it.
 *
 *   port_load(p), port_store(p, v)           atomic, with no ordering
 *   port_load_acquire(p), port_store_release(p, v)
 *   port_cas(p, &expected, desired, order)   never fails spuriously; a failure updates expected
 *   port_fetch_OP(p, v, order)               returns the old value, as does port_exchange
 *   port_fence(order)
 *   port_spin()                              in a loop that waits on the word it last read
 *   port_sem_wait(s), port_sem_post(s)       a post is a release, a wait an acquire
 *
 * These are macros, so that a checker's trace shows the lock's own lines.
 */
#ifndef PORT_H
#define PORT_H

#include <lockproof/semaphore.h>
#include <stdbool.h>
#include <stdint.h>

/* ORDER_FULL is PostgreSQL's "full barrier": nothing moves across it, in either direction. */
#define ORDER_NONE 0
#define ORDER_ACQUIRE 1
#define ORDER_RELEASE 2
#define ORDER_FULL 3
#define ORDER_ACQUIRE_RELEASE 7 /* both halves, and no more; only the checkers have it */

/* The fences that order at least as much as one of the compiler's __ATOMIC_* models. */
#define ORDER_FENCES(model)                                                                        \
    ((model) == __ATOMIC_RELAXED   ? ORDER_NONE                                                    \
     : (model) <= __ATOMIC_ACQUIRE ? ORDER_ACQUIRE                                                 \
     : (model) == __ATOMIC_RELEASE ? ORDER_RELEASE                                                 \
     : (model) == __ATOMIC_ACQ_REL ? ORDER_ACQUIRE_RELEASE                                         \
                                   : ORDER_FULL)

/* What each read-modify-write leaves in the word, for a port that needs to know. */
#define PORT_NEW_fetch_add(old, v) ((old) + (v))
#define PORT_NEW_fetch_sub(old, v) ((old) - (v))
#define PORT_NEW_fetch_and(old, v) ((old) & (v))
#define PORT_NEW_fetch_or(old, v) ((old) | (v))
#define PORT_NEW_exchange(old, v) (v)

#include "port_impl.h"

/* For an array with an element per backend, when the index came from shared memory. */
#ifndef port_field
#define port_field(array, index, field) (array)[index].field
#define port_set_field(store, array, index, field, v) store(&(array)[index].field, v)
#endif

#ifndef port_load_acquire
#define port_load_acquire(p)                                                                       \
    ({                                                                                             \
        uint64_t port_loaded = port_load(p);                                                       \
        port_fence(ORDER_ACQUIRE);                                                                 \
        port_loaded;                                                                               \
    })
#define port_store_release(p, v) (port_fence(ORDER_RELEASE), port_store(p, v))
#endif

/*
 * For stand-ins, under GenMC and the stepper. An operation that has an __ATOMIC_* model orders less
 * than a fence beside it would: a releasing store, say, does not hold back the store after it.
 *
 *   ORDER_MODEL(model, failure)   as the order of a swap or other update; `failure` is a swap's
 *   port_load_as(p, model), port_store_as(p, v, model)
 *   port_store_plain(p, v)        not atomic, so it is a data race with whatever is not ordered
 *   port_swap_slips()             whether a weak swap is to fail this time, for no reason
 *   port_read_barrier()           keeps loads before loads, and a checker may promise no more
 *   port_write_barrier()          the same for stores
 *   port_pause()                  as port_spin, but no barrier even to the compiler
 */
#ifndef port_read_barrier
#define port_read_barrier() port_fence(ORDER_ACQUIRE)
#define port_write_barrier() port_fence(ORDER_RELEASE)
#define port_pause() port_spin()
#endif

#ifndef ORDER_MODEL
#define ORDER_MODEL(model, failure) (ORDER_FENCES(model) | ORDER_FENCES(failure))
#define port_load_as(p, model) ((model) == __ATOMIC_RELAXED ? port_load(p) : port_load_acquire(p))
#define port_store_as(p, v, model)                                                                 \
    ((model) == __ATOMIC_RELAXED ? port_store(p, v) : port_store_release(p, v))
#endif

#define port_fetch_add(p, v, order) PORT_RMW(fetch_add, p, v, order)
#define port_fetch_sub(p, v, order) PORT_RMW(fetch_sub, p, v, order)
#define port_fetch_and(p, v, order) PORT_RMW(fetch_and, p, v, order)
#define port_fetch_or(p, v, order) PORT_RMW(fetch_or, p, v, order)
#define port_exchange(p, v, order) PORT_RMW(exchange, p, v, order)

#endif
