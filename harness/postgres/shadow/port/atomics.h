/*
 * Stands in for PostgreSQL's port/atomics.h, giving each operation the ordering that is documented
 * for it. Under GenMC the read and write barriers are acquire and release fences, which are a
 * little stronger: they also keep a load before a later store. It cannot show a fault in the real
 * header, or in a platform's implementation of it.
 */
#ifndef ATOMICS_H
#define ATOMICS_H

#include "port.h"

#include "atomics_features.h"
#include "builtins.h"

#include <limits.h>

typedef struct pg_atomic_uint32 {
    volatile uint32 value;
} pg_atomic_uint32;

typedef struct pg_atomic_uint64 {
    volatile uint64 value;
} pg_atomic_uint64;

typedef pg_atomic_uint32 pg_atomic_flag;

/* GenMC can cut a swap loop's retries only if it has no call in it, so the stepper checks this. */
#ifdef STEPPER_SITE
static inline volatile void *shadow_aligned(uintptr_t width, const volatile void *word)
{
    Assert((uintptr_t)word % width == 0);
    (void)width;
    return (volatile void *)word;
}
#else
#define shadow_aligned(width, word) (word)
#endif

/* A structure's address is that of its first member. A trace takes the last name here for it. */
#define AS_u32(p) ((_Atomic uint32 *)shadow_aligned(4, p))
#define AS_u64(p) ((_Atomic uint64 *)shadow_aligned(8, p))

/* What is to be subtracted, which must be a number that can be negated. */
#define SHADOW_SUBTRACTED_32(v)                                                                    \
    ({                                                                                             \
        int32 amount_subtracted = (int32)(v);                                                      \
        Assert(amount_subtracted != INT_MIN);                                                      \
        amount_subtracted;                                                                         \
    })
#define SHADOW_SUBTRACTED_64(v)                                                                    \
    ({                                                                                             \
        int64 amount_subtracted = (int64)(v);                                                      \
        Assert(amount_subtracted != PG_INT64_MIN);                                                 \
        amount_subtracted;                                                                         \
    })

/* A mutant weakens one operation by declaring this anew round it. */
enum { SHADOW_ORDER = ORDER_FULL };

#define pg_compiler_barrier() port_fence(ORDER_NONE)
#define pg_memory_barrier() port_fence(ORDER_FULL)
#define pg_read_barrier() port_read_barrier()
#define pg_write_barrier() port_write_barrier()
#define pg_spin_delay() port_pause()

#define SHADOW_NEW_VALUE(type, fetch_op, op, p, v)                                                 \
    ({                                                                                             \
        type shadow_operand = (type)(v);                                                           \
        (type)(fetch_op(p, shadow_operand) op shadow_operand);                                     \
    })

#define pg_atomic_init_u32(p, v) port_store_plain(AS_u32(p), v)
#define pg_atomic_read_u32(p) ((uint32)port_load(AS_u32(p)))
#define pg_atomic_write_u32(p, v) port_store(AS_u32(p), v)
#define pg_atomic_unlocked_write_u32(p, v) port_store_plain(AS_u32(p), v)
#define pg_atomic_read_membarrier_u32(p) pg_atomic_fetch_add_u32(p, 0)
#define pg_atomic_write_membarrier_u32(p, v) ((void)pg_atomic_exchange_u32(p, v))
#define pg_atomic_compare_exchange_u32(p, old, new) port_cas(AS_u32(p), old, new, SHADOW_ORDER)
#define pg_atomic_exchange_u32(p, v) ((uint32)port_exchange(AS_u32(p), v, SHADOW_ORDER))
#define pg_atomic_fetch_add_u32(p, v) ((uint32)port_fetch_add(AS_u32(p), v, SHADOW_ORDER))
#define pg_atomic_fetch_sub_u32(p, v)                                                              \
    ((uint32)port_fetch_sub(AS_u32(p), SHADOW_SUBTRACTED_32(v), SHADOW_ORDER))
#define pg_atomic_fetch_and_u32(p, v) ((uint32)port_fetch_and(AS_u32(p), v, SHADOW_ORDER))
#define pg_atomic_fetch_or_u32(p, v) ((uint32)port_fetch_or(AS_u32(p), v, SHADOW_ORDER))
#define pg_atomic_add_fetch_u32(p, v) SHADOW_NEW_VALUE(uint32, pg_atomic_fetch_add_u32, +, p, v)
#define pg_atomic_sub_fetch_u32(p, v) SHADOW_NEW_VALUE(uint32, pg_atomic_fetch_sub_u32, -, p, v)

#define pg_atomic_init_u64(p, v) port_store_plain(AS_u64(p), v)
#define pg_atomic_read_u64(p) ((uint64)port_load(AS_u64(p)))
#define pg_atomic_write_u64(p, v) port_store(AS_u64(p), v)
#define pg_atomic_unlocked_write_u64(p, v) port_store_plain(AS_u64(p), v)
#define pg_atomic_read_membarrier_u64(p) pg_atomic_fetch_add_u64(p, 0)
#define pg_atomic_write_membarrier_u64(p, v) ((void)pg_atomic_exchange_u64(p, v))
#define pg_atomic_compare_exchange_u64(p, old, new) port_cas(AS_u64(p), old, new, SHADOW_ORDER)
#define pg_atomic_exchange_u64(p, v) ((uint64)port_exchange(AS_u64(p), v, SHADOW_ORDER))
#define pg_atomic_fetch_add_u64(p, v) ((uint64)port_fetch_add(AS_u64(p), v, SHADOW_ORDER))
#define pg_atomic_fetch_sub_u64(p, v)                                                              \
    ((uint64)port_fetch_sub(AS_u64(p), SHADOW_SUBTRACTED_64(v), SHADOW_ORDER))
#define pg_atomic_fetch_and_u64(p, v) ((uint64)port_fetch_and(AS_u64(p), v, SHADOW_ORDER))
#define pg_atomic_fetch_or_u64(p, v) ((uint64)port_fetch_or(AS_u64(p), v, SHADOW_ORDER))
#define pg_atomic_add_fetch_u64(p, v) SHADOW_NEW_VALUE(uint64, pg_atomic_fetch_add_u64, +, p, v)
#define pg_atomic_sub_fetch_u64(p, v) SHADOW_NEW_VALUE(uint64, pg_atomic_fetch_sub_u64, -, p, v)

#define pg_atomic_monotonic_advance_u64(p, target)                                                 \
    ({                                                                                             \
        volatile pg_atomic_uint64 *shadow_advanced = (p);                                          \
        uint64 shadow_target = (target), shadow_seen = pg_atomic_read_u64(shadow_advanced);        \
        if (shadow_seen >= shadow_target)                                                          \
            pg_memory_barrier();                                                                   \
        while (shadow_seen < shadow_target &&                                                      \
               !pg_atomic_compare_exchange_u64(shadow_advanced, &shadow_seen, shadow_target)) {    \
        }                                                                                          \
        Max(shadow_seen, shadow_target);                                                           \
    })

#define pg_atomic_init_flag(p) port_store_plain(AS_u32(p), 0)
#define pg_atomic_test_set_flag(p)                                                                 \
    (port_exchange(AS_u32(p), 1, ORDER_MODEL(__ATOMIC_ACQUIRE, 0)) == 0)
#define pg_atomic_unlocked_test_flag(p) (port_load(AS_u32(p)) == 0)
#define pg_atomic_clear_flag(p) port_store_as(AS_u32(p), 0, __ATOMIC_RELEASE)

#endif
