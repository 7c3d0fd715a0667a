/*
 * The compiler's own atomic operations, for a patch that goes round pg_atomic_*. An __atomic_* one
 * has just its model, and a __sync_* one is a full barrier, but for the two that make a lock. Only
 * integers and pointers of up to 64 bits compile. The runner refuses any builtin that is not here.
 */
#ifndef BUILTINS_H
#define BUILTINS_H

#include "port.h"

/* The word's type with no qualifiers, and the unsigned type of its size. The % refuses a float. */
#define BUILTIN_TYPE(p) __typeof__(((void)0, *(p)))
#define BUILTIN_BITS(p)                                                                            \
    __typeof__(_Generic((char (*)[sizeof *(p) + 0 * sizeof((*(p) - *(p)) % 1)])0,                  \
                   char (*)[1]: (uint8_t)0,                                                        \
                   char (*)[2]: (uint16_t)0,                                                       \
                   char (*)[4]: (uint32_t)0,                                                       \
                   char (*)[8]: (uint64_t)0))
#define BUILTIN_WORD(p) ((_Atomic BUILTIN_BITS(p) *)(p))
#define BUILTIN_IN(p, v) ((BUILTIN_BITS(p))(BUILTIN_TYPE(p))(v))
#define BUILTIN_OUT(p, bits) ((BUILTIN_TYPE(p))(BUILTIN_BITS(p))(bits))
#define BUILTIN_ORDER(model) ORDER_MODEL(model, __ATOMIC_RELAXED)

#define __atomic_thread_fence(model) port_fence(ORDER_FENCES(model))
#define __atomic_signal_fence(model) ((void)(model), port_fence(ORDER_NONE))
#define __atomic_load_n(p, model) BUILTIN_OUT(p, port_load_as(BUILTIN_WORD(p), model))
#define __atomic_store_n(p, v, model) port_store_as(BUILTIN_WORD(p), BUILTIN_IN(p, v), model)

/* A weak swap may fail for no reason. In every other backend, every other one does. */
#define BUILTIN_SWAP(p, old, new, weak, order, failure)                                            \
    ({                                                                                             \
        BUILTIN_TYPE(p) *builtin_old = (old);                                                      \
        BUILTIN_BITS(p)                                                                            \
        builtin_seen = BUILTIN_IN(p, *builtin_old), builtin_new = BUILTIN_IN(p, new);              \
        bool builtin_swapped = false;                                                              \
        if ((weak) && port_swap_slips())                                                           \
            builtin_seen = port_load_as(BUILTIN_WORD(p), failure);                                 \
        else                                                                                       \
            builtin_swapped = port_cas(BUILTIN_WORD(p), &builtin_seen, builtin_new, order);        \
        if (!builtin_swapped)                                                                      \
            *builtin_old = BUILTIN_OUT(p, builtin_seen);                                           \
        builtin_swapped;                                                                           \
    })
#define __atomic_compare_exchange_n(p, old, new, weak, model, failure)                             \
    BUILTIN_SWAP(p, old, new, weak, ORDER_MODEL(model, failure), failure)

/* What each update leaves in the word, and how it is made. The ports lack xor and nand. */
#define BUILTIN_NEW_add(old, v) ((old) + (v))
#define BUILTIN_NEW_sub(old, v) ((old) - (v))
#define BUILTIN_NEW_and(old, v) ((old) & (v))
#define BUILTIN_NEW_or(old, v) ((old) | (v))
#define BUILTIN_NEW_xor(old, v) ((old) ^ (v))
#define BUILTIN_NEW_nand(old, v) (~((old) & (v)))
#define BUILTIN_BY_SWAP(op, word, v, order)                                                        \
    ({                                                                                             \
        __auto_type builtin_word = (word);                                                         \
        BUILTIN_BITS(word) builtin_was = port_load(builtin_word);                                  \
        while (!port_cas(builtin_word, &builtin_was, BUILTIN_NEW_##op(builtin_was, v), order)) {   \
        }                                                                                          \
        builtin_was;                                                                               \
    })
#define BUILTIN_add port_fetch_add
#define BUILTIN_sub port_fetch_sub
#define BUILTIN_and port_fetch_and
#define BUILTIN_or port_fetch_or
#define BUILTIN_xor(word, v, order) BUILTIN_BY_SWAP(xor, word, v, order)
#define BUILTIN_nand(word, v, order) BUILTIN_BY_SWAP(nand, word, v, order)

#define BUILTIN_UPDATE(op, p, v, order, gives_new)                                                 \
    ({                                                                                             \
        BUILTIN_BITS(p) builtin_operand = (BUILTIN_BITS(p))(v);                                    \
        BUILTIN_BITS(p) builtin_before = BUILTIN_##op(BUILTIN_WORD(p), builtin_operand, order);    \
        BUILTIN_OUT(p, gives_new ? BUILTIN_NEW_##op(builtin_before, builtin_operand)               \
                                 : builtin_before);                                                \
    })
#define BUILTIN_EXCHANGE(p, v, order)                                                              \
    BUILTIN_OUT(p, port_exchange(BUILTIN_WORD(p), BUILTIN_IN(p, v), order))

#define __atomic_exchange_n(p, v, model) BUILTIN_EXCHANGE(p, v, BUILTIN_ORDER(model))
#define __atomic_fetch_add(p, v, model) BUILTIN_UPDATE(add, p, v, BUILTIN_ORDER(model), false)
#define __atomic_fetch_sub(p, v, model) BUILTIN_UPDATE(sub, p, v, BUILTIN_ORDER(model), false)
#define __atomic_fetch_and(p, v, model) BUILTIN_UPDATE(and, p, v, BUILTIN_ORDER(model), false)
#define __atomic_fetch_or(p, v, model) BUILTIN_UPDATE(or, p, v, BUILTIN_ORDER(model), false)
#define __atomic_fetch_xor(p, v, model) BUILTIN_UPDATE(xor, p, v, BUILTIN_ORDER(model), false)
#define __atomic_fetch_nand(p, v, model) BUILTIN_UPDATE(nand, p, v, BUILTIN_ORDER(model), false)
#define __atomic_add_fetch(p, v, model) BUILTIN_UPDATE(add, p, v, BUILTIN_ORDER(model), true)
#define __atomic_sub_fetch(p, v, model) BUILTIN_UPDATE(sub, p, v, BUILTIN_ORDER(model), true)
#define __atomic_and_fetch(p, v, model) BUILTIN_UPDATE(and, p, v, BUILTIN_ORDER(model), true)
#define __atomic_or_fetch(p, v, model) BUILTIN_UPDATE(or, p, v, BUILTIN_ORDER(model), true)
#define __atomic_xor_fetch(p, v, model) BUILTIN_UPDATE(xor, p, v, BUILTIN_ORDER(model), true)
#define __atomic_nand_fetch(p, v, model) BUILTIN_UPDATE(nand, p, v, BUILTIN_ORDER(model), true)
#define __atomic_test_and_set(p, model)                                                            \
    (__atomic_exchange_n((volatile uint8_t *)(p), 1, model) != 0)
#define __atomic_clear(p, model) __atomic_store_n((volatile uint8_t *)(p), 0, model)

#define __atomic_load(p, into, model) ((void)(*(into) = __atomic_load_n(p, model)))
#define __atomic_store(p, from, model) __atomic_store_n(p, *(from), model)
#define __atomic_exchange(p, from, into, model)                                                    \
    ((void)(*(into) = __atomic_exchange_n(p, *(from), model)))
#define __atomic_compare_exchange(p, old, from, weak, model, failure)                              \
    __atomic_compare_exchange_n(p, old, *(from), weak, model, failure)

#define __sync_synchronize() port_fence(ORDER_FULL)
#define __sync_fetch_and_add(p, v) BUILTIN_UPDATE(add, p, v, ORDER_FULL, false)
#define __sync_fetch_and_sub(p, v) BUILTIN_UPDATE(sub, p, v, ORDER_FULL, false)
#define __sync_fetch_and_and(p, v) BUILTIN_UPDATE(and, p, v, ORDER_FULL, false)
#define __sync_fetch_and_or(p, v) BUILTIN_UPDATE(or, p, v, ORDER_FULL, false)
#define __sync_fetch_and_xor(p, v) BUILTIN_UPDATE(xor, p, v, ORDER_FULL, false)
#define __sync_fetch_and_nand(p, v) BUILTIN_UPDATE(nand, p, v, ORDER_FULL, false)
#define __sync_add_and_fetch(p, v) BUILTIN_UPDATE(add, p, v, ORDER_FULL, true)
#define __sync_sub_and_fetch(p, v) BUILTIN_UPDATE(sub, p, v, ORDER_FULL, true)
#define __sync_and_and_fetch(p, v) BUILTIN_UPDATE(and, p, v, ORDER_FULL, true)
#define __sync_or_and_fetch(p, v) BUILTIN_UPDATE(or, p, v, ORDER_FULL, true)
#define __sync_xor_and_fetch(p, v) BUILTIN_UPDATE(xor, p, v, ORDER_FULL, true)
#define __sync_nand_and_fetch(p, v) BUILTIN_UPDATE(nand, p, v, ORDER_FULL, true)
#define __sync_bool_compare_and_swap(p, old, new)                                                  \
    ({                                                                                             \
        BUILTIN_TYPE(p) builtin_hoped = (old);                                                     \
        BUILTIN_SWAP(p, &builtin_hoped, new, false, ORDER_FULL, __ATOMIC_RELAXED);                 \
    })
#define __sync_val_compare_and_swap(p, old, new)                                                   \
    ({                                                                                             \
        BUILTIN_TYPE(p) builtin_hoped = (old);                                                     \
        BUILTIN_SWAP(p, &builtin_hoped, new, false, ORDER_FULL, __ATOMIC_RELAXED);                 \
        builtin_hoped;                                                                             \
    })
#define __sync_lock_test_and_set(p, v) __atomic_exchange_n(p, v, __ATOMIC_ACQUIRE)
#define __sync_lock_release(p) __atomic_store_n(p, 0, __ATOMIC_RELEASE)

#endif
