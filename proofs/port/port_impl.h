/*
 * The port for step proofs. There is one thread, so it can show nothing about ordering.
 *
 * The proof stands in for every other backend: step_before may rewrite a word just before each
 * atomic read of it, and step_after sees each read-modify-write.
 */
#ifndef STEP_PORT_H
#define STEP_PORT_H

static void step_before(const void *word);
static void step_after(const void *word, uint64_t old);

/* CBMC gives each call of these any value at all. */
bool nondet_bool(void);
int nondet_int(void);
uint32_t nondet_uint32(void);
uint64_t nondet_uint64(void);

#define GIVEN(condition) __CPROVER_assume(condition)
#define PROVE(condition, text) __CPROVER_assert(condition, text)

/* Some run must get here with this true. Otherwise the givens rule out too much. */
#define WITNESS(condition, text) __CPROVER_assert(!(condition), "Witness: " text)

/*
 * One swap may fail. That leaves the caller with another value of the word and nothing else, so a
 * third round would start as the second does.
 */
static inline bool step_swap_succeeds(bool matches)
{
    static bool failed_before;

    GIVEN(matches || !failed_before);
    failed_before |= !matches;
    return matches;
}

#define port_load(p) (step_before(p), *(p))
#define port_store(p, v) ((void)(*(p) = (v)))
#define PORT_RMW(op, p, v, order)                                                                  \
    ({                                                                                             \
        __typeof__(*(p)) step_old = port_load(p);                                                  \
        *(p) = PORT_NEW_##op(step_old, v);                                                         \
        step_after(p, step_old);                                                                   \
        step_old;                                                                                  \
    })
#define port_cas(p, expected, desired, order)                                                      \
    ({                                                                                             \
        __typeof__(*(p)) step_old = port_load(p);                                                  \
        bool step_swapped = step_swap_succeeds(step_old == *(expected));                           \
        if (step_swapped) {                                                                        \
            *(p) = (desired);                                                                      \
            step_after(p, step_old);                                                               \
        }                                                                                          \
        *(expected) = step_old;                                                                    \
        step_swapped;                                                                              \
    })
#define port_fence(order) ((void)(order))

/* With UNKNOWN_SLOTS, another backend's slot holds anything, and its number must be in range. */
#ifdef UNKNOWN_SLOTS
#define port_field(array, index, field)                                                            \
    ({                                                                                             \
        static __typeof__(*(array)) step_slot;                                                     \
        PROVE((uint32_t)(index) < LP_MAX_BACKENDS, "a link names a backend");                      \
        __CPROVER_havoc_object(&step_slot);                                                        \
        &step_slot;                                                                                \
    })->field
#endif

/*
 * LARGE_STRUCT is for a struct with a long array in it. CBMC lets an index run from there into the
 * next field, and takes the whole struct apart for an access at an unknown offset. So each index is
 * checked here, and the proof supplies the long array's elements and makes the atomic stores.
 */
#ifdef LARGE_STRUCT
static void *step_element(int index);
static void step_store(const _Atomic uint32_t *word, uint32_t value);
#undef port_store
#define port_store(p, v) step_store(p, v)
#define port_field(array, index, field)                                                            \
    ({                                                                                             \
        const int step_length = sizeof(array) / sizeof *(array), step_index = (index);             \
        PROVE(0 <= step_index && step_index < step_length, "an index is within its array");        \
        step_length > 64 ? (__typeof__(&*(array)))step_element(step_index) : &(array)[step_index]; \
    })->field
#endif

/* A wait ends the run. What follows it is reached by a run that had no need to wait. */
#define port_spin() GIVEN(false)
#define port_sem_wait(sem) ((void)(sem), GIVEN(false))
#define port_sem_post(sem) ((void)(sem))

#endif
