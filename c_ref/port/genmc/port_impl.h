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

#define GENMC_FENCE(order)                                                                         \
    ((order) == ORDER_FULL      ? atomic_thread_fence(memory_order_seq_cst)                        \
     : (order) == ORDER_ACQUIRE ? atomic_thread_fence(memory_order_acquire)                        \
     : (order) == ORDER_RELEASE ? atomic_thread_fence(memory_order_release)                        \
     : (order) != ORDER_NONE    ? atomic_thread_fence(memory_order_acq_rel)                        \
                                : (void)0)
#define GENMC_BEFORE(order) ((order) & ORDER_RELEASE ? GENMC_FENCE(order) : (void)0)
#define GENMC_AFTER(order) ((order) & ORDER_ACQUIRE ? GENMC_FENCE(order) : (void)0)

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
#define GENMC_SUM(p, v, forward, back, adds)                                                       \
    ({                                                                                             \
        uint64_t genmc_ones = UINT64_MAX >> (64 - 8 * sizeof *(p)), genmc_by = (v) & genmc_ones;   \
        bool genmc_negative = genmc_by > genmc_ones / 2 + 1;                                       \
        if (genmc_negative)                                                                        \
            genmc_by = -genmc_by & genmc_ones;                                                     \
        __auto_type genmc_was = genmc_negative ? back(p, genmc_by, memory_order_relaxed)           \
                                               : forward(p, genmc_by, memory_order_relaxed);       \
        uint64_t genmc_room = genmc_negative == (adds) ? genmc_was : ~genmc_was;                   \
        if (sizeof *(p) < 8 && genmc_by > (genmc_room & genmc_ones))                               \
            port_fail("Unsupported", "an atomic word wraps round");                                \
        genmc_was;                                                                                 \
    })
#define GENMC_fetch_add(p, v)                                                                      \
    GENMC_SUM(p, v, atomic_fetch_add_explicit, atomic_fetch_sub_explicit, true)
#define GENMC_fetch_sub(p, v)                                                                      \
    GENMC_SUM(p, v, atomic_fetch_sub_explicit, atomic_fetch_add_explicit, false)
#define GENMC_fetch_and(p, v) atomic_fetch_and_explicit(p, v, memory_order_relaxed)
#define GENMC_fetch_or(p, v) atomic_fetch_or_explicit(p, v, memory_order_relaxed)
#define GENMC_exchange(p, v) atomic_exchange_explicit(p, v, memory_order_relaxed)

#define GENMC_RMW(op, p, v, order)                                                                 \
    ({                                                                                             \
        uint64_t genmc_operand = (v);                                                              \
        __auto_type genmc_old = GENMC_READ(p, order, GENMC_##op(genmc_p, genmc_operand));          \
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
#define port_cas(p, expected, desired, order)                                                      \
    ({                                                                                             \
        __auto_type genmc_seen = (expected);                                                       \
        __typeof__(*genmc_seen) genmc_new = (desired);                                             \
        bool genmc_swapped = GENMC_READ(                                                           \
            p, order,                                                                              \
            atomic_compare_exchange_strong_explicit(genmc_p, genmc_seen, genmc_new,                \
                                                    memory_order_relaxed, memory_order_relaxed));  \
        genmc_value = genmc_swapped ? genmc_new : *genmc_seen;                                     \
        genmc_swapped;                                                                             \
    })
#endif

#define port_spin() genmc_spin()

#define port_sem_post(sem)                                                                         \
    ((void)atomic_fetch_add_explicit(&(sem)->posted, 1, memory_order_release))
#define port_sem_wait(sem)                                                                         \
    (GENMC_READ(&(sem)->posted, ORDER_NONE,                                                        \
                atomic_load_explicit(genmc_p, memory_order_acquire)) == (sem)->taken               \
         ? genmc_park()                                                                            \
         : (void)(sem)->taken++)
