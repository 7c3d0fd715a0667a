/*
 * GenMC. A full barrier is a seq_cst fence on each side of a relaxed operation, since a seq_cst
 * operation alone is weaker than PostgreSQL promises. This checks that promise, not a CPU's code.
 *
 * GenMC takes a blocked execution for a pass, so nothing here blocks. A backend that has to wait
 * parks instead: it notes the word that it waits on and exits. harness/engines/genmc/main.c judges
 * that.
 */
#include <stdatomic.h>

extern void __VERIFIER_assert_fail(const char *message, const char *file, int line);

/* The word that this thread last read, and the value that it found or left there. */
static _Thread_local const volatile void *genmc_word;
static _Thread_local unsigned genmc_width;
static _Thread_local uint64_t genmc_value;

static void genmc_park(void);
static void genmc_spin(void);
static bool genmc_swap_slips(void);

#define GENMC_FENCE(order)                                                                         \
    ((order) == ORDER_FULL      ? atomic_thread_fence(memory_order_seq_cst)                        \
     : (order) == ORDER_ACQUIRE ? atomic_thread_fence(memory_order_acquire)                        \
     : (order) == ORDER_RELEASE ? atomic_thread_fence(memory_order_release)                        \
     : (order) != ORDER_NONE    ? atomic_thread_fence(memory_order_acq_rel)                        \
                                : (void)0)
#define GENMC_BEFORE(order) ((order) & ORDER_RELEASE ? GENMC_FENCE(order) : (void)0)
#define GENMC_AFTER(order) ((order) & ORDER_ACQUIRE ? GENMC_FENCE(order) : (void)0)

/* Of an order that ORDER_MODEL made. Any other is relaxed, between its fences. */
#define GENMC_MODEL(order) ((order) >> 4 & 7)
#define GENMC_FAILURE(order) ((order) >> 8 & 7)

/* Evaluates read once, with genmc_p for p, and remembers it. */
#define GENMC_READ(p, order, read)                                                                 \
    ({                                                                                             \
        __auto_type genmc_p = (p);                                                                 \
        GENMC_BEFORE(order);                                                                       \
        __auto_type genmc_read = (read);                                                           \
        GENMC_AFTER(order);                                                                        \
        genmc_word = genmc_p;                                                                      \
        genmc_width = sizeof *genmc_p;                                                             \
        genmc_value = (uint64_t)genmc_read;                                                        \
        genmc_read;                                                                                \
    })

#define GENMC_LOAD(p) GENMC_READ(p, ORDER_NONE, atomic_load_explicit(genmc_p, memory_order_relaxed))
#define GENMC_STORE(p, v) atomic_store_explicit(p, v, memory_order_relaxed)

/*
 * GenMC 0.11 keeps the carry out of a word of under 64 bits, and every later swap on it then fails.
 * So adding a negative number is done as a subtraction, and the reverse; a true wrap is refused.
 */
#define GENMC_SUM(p, v, model, forward, back, adds)                                                \
    ({                                                                                             \
        uint64_t genmc_ones = UINT64_MAX >> (64 - 8 * sizeof *(p)), genmc_by = (v) & genmc_ones;   \
        bool genmc_negative = genmc_by > genmc_ones / 2 + 1;                                       \
        if (genmc_negative)                                                                        \
            genmc_by = -genmc_by & genmc_ones;                                                     \
        __auto_type genmc_was =                                                                    \
            genmc_negative ? back(p, genmc_by, model) : forward(p, genmc_by, model);               \
        uint64_t genmc_room = genmc_negative == (adds) ? genmc_was : ~genmc_was;                   \
        if (sizeof *(p) < 8 && genmc_by > (genmc_room & genmc_ones))                               \
            port_fail("Unsupported", "an atomic word wraps round");                                \
        genmc_was;                                                                                 \
    })
#define GENMC_fetch_add(p, v, model)                                                               \
    GENMC_SUM(p, v, model, atomic_fetch_add_explicit, atomic_fetch_sub_explicit, true)
#define GENMC_fetch_sub(p, v, model)                                                               \
    GENMC_SUM(p, v, model, atomic_fetch_sub_explicit, atomic_fetch_add_explicit, false)
#define GENMC_fetch_and(p, v, model) atomic_fetch_and_explicit(p, v, model)
#define GENMC_fetch_or(p, v, model) atomic_fetch_or_explicit(p, v, model)
#define GENMC_exchange(p, v, model) atomic_exchange_explicit(p, v, model)

#define GENMC_RMW(op, p, v, order)                                                                 \
    ({                                                                                             \
        uint64_t genmc_operand = (v);                                                              \
        __auto_type genmc_old =                                                                    \
            GENMC_READ(p, order, GENMC_##op(genmc_p, genmc_operand, GENMC_MODEL(order)));          \
        genmc_value = (__typeof__(genmc_old))PORT_NEW_##op(genmc_old, genmc_operand);              \
        genmc_old;                                                                                 \
    })

#define port_fail(property, text) __VERIFIER_assert_fail(property ": " text, __FILE__, __LINE__)
#define port_assert_failed(text) port_fail("Assert", text)

#ifdef REDUCED
#include "reduced.h"
#else
#define genmc_stop() ((void)0)
#define genmc_end() ((void)0)
#define port_fence GENMC_FENCE
#define port_store GENMC_STORE
#define port_load GENMC_LOAD
#define PORT_RMW GENMC_RMW
#define ORDER_MODEL(model, failure) ((model) << 4 | (failure) << 8)
#define port_load_as(p, model) GENMC_READ(p, ORDER_NONE, atomic_load_explicit(genmc_p, model))
#define port_store_as(p, v, model) atomic_store_explicit(p, v, model)
#define port_swap_slips() genmc_swap_slips()

/*
 * GenMC 0.11 gives a swap that fails the model of one that succeeds. Where its own is weaker, a
 * load that has it may fail the swap first. Where it is stronger, a fence follows.
 */
#define GENMC_READ_SIDE(model)                                                                     \
    ((model) == __ATOMIC_SEQ_CST ? 2 : (model) != __ATOMIC_RELAXED && (model) != __ATOMIC_RELEASE)
#define GENMC_ON_FAILURE(order)                                                                    \
    (GENMC_READ_SIDE(GENMC_FAILURE(order)) - GENMC_READ_SIDE(GENMC_MODEL(order)))
#define port_cas(p, expected, desired, order)                                                      \
    ({                                                                                             \
        __auto_type genmc_seen = (expected);                                                       \
        __typeof__(*genmc_seen) genmc_new = (desired);                                             \
        __typeof__(genmc_new) genmc_hoped = GENMC_ON_FAILURE(order) < 0 ? *genmc_seen : 0;         \
        bool genmc_swapped = GENMC_READ(                                                           \
            p, order, ({                                                                           \
                if (GENMC_ON_FAILURE(order) < 0)                                                   \
                    *genmc_seen = atomic_load_explicit(genmc_p, GENMC_FAILURE(order));             \
                bool genmc_done = false;                                                           \
                if (GENMC_ON_FAILURE(order) >= 0 || *genmc_seen == genmc_hoped)                    \
                    genmc_done = atomic_compare_exchange_strong_explicit(                          \
                        genmc_p, genmc_seen, genmc_new, GENMC_MODEL(order), memory_order_relaxed); \
                genmc_done;                                                                        \
            }));                                                                                   \
        if (GENMC_ON_FAILURE(order) > 0 && !genmc_swapped)                                         \
            atomic_thread_fence(GENMC_FAILURE(order));                                             \
        genmc_value = genmc_swapped ? genmc_new : *genmc_seen;                                     \
        genmc_swapped;                                                                             \
    })
#endif

/* These two as the native port has them, which is weaker than the fences that port.h puts in. */
#ifdef C11_ORDERS
#define port_load_acquire(p)                                                                       \
    GENMC_READ(p, ORDER_NONE, atomic_load_explicit(genmc_p, memory_order_acquire))
#define port_store_release(p, v) atomic_store_explicit(p, v, memory_order_release)
#endif

#define port_store_plain(p, v) ((void)(*(volatile __typeof__(((void)0, *(p))) *)(p) = (v)))
#define port_spin() genmc_spin()

#define port_sem_post(sem)                                                                         \
    ((void)atomic_fetch_add_explicit(&(sem)->posted, 1, memory_order_release))
#define port_sem_wait(sem)                                                                         \
    (GENMC_READ(&(sem)->posted, ORDER_NONE,                                                        \
                atomic_load_explicit(genmc_p, memory_order_acquire)) == (sem)->taken               \
         ? genmc_park()                                                                            \
         : (void)(sem)->taken++)
