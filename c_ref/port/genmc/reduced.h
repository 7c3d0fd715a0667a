/*
 * The port's operations in fewer steps, for three backends on one lock under RC11.
 * docs/reductions.md says what each reduction assumes, and why it then loses no fault.
 *
 * REDUCED is the bit of the lock word that guards the wait list.
 */
#include <genmc.h>

#define GENMC_NEEDS(condition, text) ((condition) ? (void)0 : port_fail("Unsupported", text))

/* Symmetry: backends with the same program make their first swaps in the order of their numbers. */
static void genmc_before_swap(const volatile void *word);
static void genmc_after_swap(const volatile void *word);

/*
 * The wait-list lock has a word of its own. Only its holder sees the bit in the lock word. Those
 * who find it held block, unless it never will be freed: they park, so that the hang is seen.
 */

enum { GENMC_FREE, GENMC_HELD, GENMC_HELD_FOR_EVER };
static _Atomic int wait_list_lock;
static _Thread_local const volatile void *genmc_listed_word;
static _Thread_local uint64_t genmc_list_bit;

#define GENMC_OWN_BIT(p) (genmc_listed_word == (p) ? genmc_list_bit : 0)
#define GENMC_LEAVE_LIST(state)                                                                    \
    (atomic_store_explicit(&wait_list_lock, state, memory_order_relaxed), genmc_listed_word = 0)

/* A sum that carries into the bit is refused only at the end, so that an oracle may speak first. */
static _Atomic bool wait_list_bit_was_hit;
#define genmc_end() GENMC_NEEDS(!GENMC_LOAD(&wait_list_bit_was_hit), "a sum sets the wait-list bit")

#define GENMC_LOCK_LIST(p, bit, order)                                                             \
    ({                                                                                             \
        int genmc_found = GENMC_FREE;                                                              \
        genmc_stop();                                                                              \
        GENMC_BEFORE(order);                                                                       \
        bool genmc_locked =                                                                        \
            atomic_compare_exchange_strong_explicit(&wait_list_lock, &genmc_found, GENMC_HELD,     \
                                                    memory_order_relaxed, memory_order_relaxed);   \
        __VERIFIER_assume(genmc_found != GENMC_HELD);                                              \
        if (!genmc_locked)                                                                         \
            (void)GENMC_LOAD(&wait_list_lock), genmc_park();                                       \
        GENMC_AFTER(order);                                                                        \
        genmc_listed_word = (p), genmc_list_bit = (bit), genmc_word = 0;                           \
    })

#define GENMC_UNLOCK_LIST(p, order)                                                                \
    ({                                                                                             \
        GENMC_NEEDS(genmc_listed_word == (p), "a backend unlocks a list that it has not locked");  \
        GENMC_BEFORE(order);                                                                       \
        GENMC_LEAVE_LIST(GENMC_FREE);                                                              \
        GENMC_AFTER(order);                                                                        \
        genmc_word = 0;                                                                            \
    })

/* A swap loop is one operation. Its first swap is refused, to see that the same one comes next. */

static _Thread_local const volatile void *genmc_refused_word;
static _Thread_local uint64_t genmc_refused_value;

#define genmc_no_swap_is_due()                                                                     \
    GENMC_NEEDS(!genmc_refused_word, "a swap that fails is not tried again at once")

/* For a backend that ends, parks, or asks for the wait list. */
static void genmc_stop(void)
{
    genmc_no_swap_is_due();
    if (genmc_listed_word)
        GENMC_LEAVE_LIST(GENMC_HELD_FOR_EVER);
}

/* Evaluates the operation once, with genmc_at for p. */
#define GENMC_ON_WORD(p, operation)                                                                \
    ({                                                                                             \
        __auto_type genmc_at = (p);                                                                \
        genmc_no_swap_is_due();                                                                    \
        __auto_type genmc_result = (operation);                                                    \
        (__typeof__(genmc_result))(genmc_result | GENMC_OWN_BIT(genmc_at));                        \
    })

/* Whether the last operation was a load, which alone can be moved up to a swap after it. */
static _Thread_local bool genmc_just_loaded;

#define port_load(p) (genmc_just_loaded = true, GENMC_ON_WORD(p, GENMC_LOAD(genmc_at)))
#define port_store(p, v) (GENMC_STORE(p, v), (void)(genmc_just_loaded = false))
#define port_fence(order) (GENMC_FENCE(order), (void)(genmc_just_loaded = false))

/* The reductions reason about fences, so a model becomes those, which order more. */
#define ORDER_MODEL(model, failure) (ORDER_FENCES(model) | ORDER_FENCES(failure))
#define port_load_as(p, model)                                                                     \
    ({                                                                                             \
        __auto_type genmc_loaded = (GENMC_BEFORE(ORDER_FENCES(model)), port_load(p));              \
        GENMC_AFTER(ORDER_FENCES(model));                                                          \
        genmc_loaded;                                                                              \
    })
#define port_store_as(p, v, model)                                                                 \
    (GENMC_BEFORE(ORDER_FENCES(model)), port_store(p, v), GENMC_AFTER(ORDER_FENCES(model)))
#define port_swap_slips() false /* the first swap of every loop is refused anyway */

/* An `or` clears no bit and an `and` sets none. A sum does both, and an exchange is refused. */
#define PORT_RMW(op, p, v, order)                                                                  \
    ({                                                                                             \
        __auto_type genmc_on = (p);                                                                \
        __typeof__(*genmc_on + 0) genmc_with = (v), genmc_gives = 0;                               \
        __typeof__(genmc_with) genmc_sets = PORT_NEW_##op(genmc_gives, genmc_with);                \
        __typeof__(genmc_with) genmc_clears = ~PORT_NEW_##op(~genmc_gives, genmc_with);            \
        genmc_no_swap_is_due();                                                                    \
        genmc_just_loaded = false;                                                                 \
        if (genmc_sets == (REDUCED) && !genmc_clears) {                                            \
            GENMC_LOCK_LIST(genmc_on, REDUCED, order);                                             \
        } else if (genmc_clears == (REDUCED) && !genmc_sets) {                                     \
            GENMC_UNLOCK_LIST(genmc_on, order);                                                    \
            genmc_gives = (REDUCED);                                                               \
        } else {                                                                                   \
            GENMC_NEEDS((genmc_sets & genmc_clears) || !((genmc_sets | genmc_clears) & (REDUCED)), \
                        "the wait-list bit changes along with others");                            \
            genmc_gives = GENMC_ON_WORD(genmc_on, GENMC_RMW(op, genmc_at, genmc_with, order));     \
            if (genmc_value & (REDUCED))                                                           \
                port_store(&wait_list_bit_was_hit, true);                                          \
        }                                                                                          \
        genmc_gives;                                                                               \
    })

/* A swap for the value just read, which changes nothing, is that read and then the fence. */
#define GENMC_SWAP(p, old, new, order)                                                             \
    ({                                                                                             \
        uint64_t genmc_own = GENMC_OWN_BIT(p);                                                     \
        __typeof__(old) genmc_stored = (old) & ~genmc_own;                                         \
        GENMC_NEEDS(genmc_just_loaded && genmc_word == (p) && genmc_value == genmc_stored,         \
                    "a swap does not expect a value that was just loaded");                        \
        genmc_just_loaded = false;                                                                 \
        GENMC_NEEDS(!((new) & ~(old) & (REDUCED)), "a swap takes the wait-list lock");             \
        GENMC_BEFORE(order);                                                                       \
        if ((new) != (old)) {                                                                      \
            genmc_before_swap(p);                                                                  \
            __VERIFIER_assume(atomic_compare_exchange_strong_explicit(                             \
                p, &genmc_stored, (new) & ~genmc_own, memory_order_relaxed,                        \
                memory_order_relaxed));                                                            \
            genmc_after_swap(p);                                                                   \
            genmc_value = (new) & ~genmc_own;                                                      \
        }                                                                                          \
        if (genmc_own & ~(new))                                                                    \
            GENMC_LEAVE_LIST(GENMC_FREE);                                                          \
        GENMC_AFTER(order);                                                                        \
    })

#define port_cas(p, expected, desired, order)                                                      \
    ({                                                                                             \
        __auto_type genmc_at = (p);                                                                \
        __auto_type genmc_old = *(expected);                                                       \
        __typeof__(genmc_old) genmc_new = (desired);                                               \
        bool genmc_again = genmc_refused_word == genmc_at && genmc_refused_value == genmc_new;     \
        if (genmc_again) {                                                                         \
            genmc_refused_word = 0;                                                                \
            GENMC_SWAP(genmc_at, genmc_old, genmc_new, order);                                     \
        } else {                                                                                   \
            genmc_no_swap_is_due();                                                                \
            genmc_refused_word = genmc_at, genmc_refused_value = genmc_new;                        \
        }                                                                                          \
        genmc_again;                                                                               \
    })
