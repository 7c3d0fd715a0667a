/*
 * CBMC. It ignores C11 memory orders and _Atomic, so an atomic operation is plain code in an atomic
 * section, with CBMC's own fences.
 *
 * A compare-and-swap is assumed to succeed. With one releaser and one locker, a failed one only
 * rereads the word for the next round, so what it leads to is reached as well by a later first
 * read. The code that handles a failure is left to GenMC and the stepper. Waits park, as they do
 * under GenMC.
 */

/* The word that this thread last read, and what it found. A spin waits on its low 32 bits. */
static __CPROVER_thread_local const void *cbmc_word;
static __CPROVER_thread_local uint64_t cbmc_value;

static void cbmc_park(const _Atomic uint32_t *word, uint32_t value);

#define port_fence(order)                                                                          \
    ((order) == ORDER_FULL      ? __CPROVER_fence("RRfence", "RWfence", "WRfence", "WWfence")      \
     : (order) == ORDER_ACQUIRE ? __CPROVER_fence("RRfence", "RWfence")                            \
     : (order) == ORDER_RELEASE ? __CPROVER_fence("RWfence", "WWfence")                            \
                                : (void)0)

#define CBMC_ATOMIC(order, statements)                                                             \
    if ((order) & ORDER_RELEASE)                                                                   \
        port_fence(order);                                                                         \
    __CPROVER_atomic_begin();                                                                      \
    statements;                                                                                    \
    __CPROVER_atomic_end();                                                                        \
    if ((order) & ORDER_ACQUIRE)                                                                   \
    port_fence(order)

/* Given an unknown index, CBMC reads and rewrites the whole array, and never finishes. */
#define port_field(array, index, field)                                                            \
    (*(__CPROVER_assert((index) == 0 || (index) == 1, "NoCrash: a link names no backend"),         \
       (index) == 0 ? &(array)[0].field : &(array)[1].field))

/*
 * A store through port_field also rewrites the other element with a value read earlier, which can
 * undo another thread's store and raise a false alarm. This branches instead.
 */
#define port_set_field(store, array, index, field, v)                                              \
    ((index) == 0 ? store(&(array)[0].field, v) : store(&(array)[1].field, v))

#define port_load(p) (cbmc_word = (p), (__typeof__(*(p)))(cbmc_value = *(p)))
#define port_store(p, v) ((void)(*(p) = (v)))
#define PORT_RMW(op, p, v, order)                                                                  \
    ({                                                                                             \
        __typeof__(*(p)) cbmc_old;                                                                 \
        CBMC_ATOMIC(order, cbmc_old = *(p); *(p) = PORT_NEW_##op(cbmc_old, v));                    \
        cbmc_word = (p), cbmc_value = cbmc_old;                                                    \
        cbmc_old;                                                                                  \
    })
#define port_cas(p, expected, desired, order)                                                      \
    ({                                                                                             \
        CBMC_ATOMIC(order, __CPROVER_assume(*(p) == *(expected)); *(p) = (desired));               \
        true;                                                                                      \
    })

#define port_spin() cbmc_park(cbmc_word, cbmc_value)

#define port_sem_post(sem) ((void)port_fetch_add((_Atomic uint32_t *)(sem), 1, ORDER_RELEASE))
#define port_sem_wait(sem)                                                                         \
    (port_sem_value(sem) == 0 ? cbmc_park(&(sem)->posted, (sem)->taken) : (void)(sem)->taken++,    \
     port_fence(ORDER_ACQUIRE))

#define port_fail(property, text) __CPROVER_assert(0, property ": " text)
