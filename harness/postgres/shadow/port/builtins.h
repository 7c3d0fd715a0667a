/* The compiler's own atomic operations, for a patch that goes round pg_atomic_*. */
#define BUILTIN_WORD(p) ((_Atomic __typeof__(((void)0, *(p))) *)(p))

/* A seq_cst operation orders no more than itself, so it is less than a full barrier. */
#define BUILTIN_ORDER(model)                                                                       \
    ((model) == __ATOMIC_RELAXED   ? ORDER_NONE                                                    \
     : (model) == __ATOMIC_RELEASE ? ORDER_RELEASE                                                 \
     : (model) <= __ATOMIC_ACQUIRE ? ORDER_ACQUIRE                                                 \
                                   : ORDER_ACQUIRE_RELEASE)

#define __atomic_thread_fence(model)                                                               \
    port_fence((model) == __ATOMIC_SEQ_CST ? ORDER_FULL : BUILTIN_ORDER(model))
#define __atomic_load_n(p, model)                                                                  \
    ((__typeof__(*(p)))((model) == __ATOMIC_RELAXED ? port_load(BUILTIN_WORD(p))                   \
                                                    : port_load_acquire(BUILTIN_WORD(p))))
#define __atomic_store_n(p, v, model)                                                              \
    ((model) == __ATOMIC_RELAXED ? port_store(BUILTIN_WORD(p), v)                                  \
                                 : port_store_release(BUILTIN_WORD(p), v))
#define __atomic_compare_exchange_n(p, old, new, weak, model, failure)                             \
    port_cas(BUILTIN_WORD(p), old, new, BUILTIN_ORDER(model))

#define BUILTIN_RMW(op, p, v, order) ((__typeof__(*(p)))port_##op(BUILTIN_WORD(p), v, order))
#define BUILTIN_NEW_VALUE(op, p, v, order)                                                         \
    ({                                                                                             \
        __typeof__(((void)0, *(p))) builtin_operand = (v);                                         \
        (__typeof__(*(p)))PORT_NEW_##op(BUILTIN_RMW(op, p, builtin_operand, order),                \
                                        builtin_operand);                                          \
    })

#define __atomic_exchange_n(p, v, model) BUILTIN_RMW(exchange, p, v, BUILTIN_ORDER(model))
#define __atomic_fetch_add(p, v, model) BUILTIN_RMW(fetch_add, p, v, BUILTIN_ORDER(model))
#define __atomic_fetch_sub(p, v, model) BUILTIN_RMW(fetch_sub, p, v, BUILTIN_ORDER(model))
#define __atomic_fetch_and(p, v, model) BUILTIN_RMW(fetch_and, p, v, BUILTIN_ORDER(model))
#define __atomic_fetch_or(p, v, model) BUILTIN_RMW(fetch_or, p, v, BUILTIN_ORDER(model))
#define __atomic_add_fetch(p, v, model) BUILTIN_NEW_VALUE(fetch_add, p, v, BUILTIN_ORDER(model))
#define __atomic_sub_fetch(p, v, model) BUILTIN_NEW_VALUE(fetch_sub, p, v, BUILTIN_ORDER(model))
#define __atomic_and_fetch(p, v, model) BUILTIN_NEW_VALUE(fetch_and, p, v, BUILTIN_ORDER(model))
#define __atomic_or_fetch(p, v, model) BUILTIN_NEW_VALUE(fetch_or, p, v, BUILTIN_ORDER(model))

#define __sync_synchronize() port_fence(ORDER_FULL)
#define __sync_fetch_and_add(p, v) BUILTIN_RMW(fetch_add, p, v, ORDER_FULL)
#define __sync_fetch_and_sub(p, v) BUILTIN_RMW(fetch_sub, p, v, ORDER_FULL)
#define __sync_fetch_and_and(p, v) BUILTIN_RMW(fetch_and, p, v, ORDER_FULL)
#define __sync_fetch_and_or(p, v) BUILTIN_RMW(fetch_or, p, v, ORDER_FULL)
