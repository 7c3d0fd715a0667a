/* The stepper. Each operation is a call into harness/engines/stepper, with its order and place. */
#include <stddef.h>

typedef enum stepper_op {
    STEPPER_load,
    STEPPER_store,
    STEPPER_exchange,
    STEPPER_fetch_add,
    STEPPER_fetch_sub,
    STEPPER_fetch_and,
    STEPPER_fetch_or,
    STEPPER_cas,
} stepper_op;

/* A place in the code. The runner makes one of these for each plain access too. */
typedef struct stepper_site {
    const char *function, *file;
    const char *name; /* of what is accessed */
    int line;
    int flags; /* the engine's own */
} stepper_site;

#define STEPPER_SITE(name)                                                                         \
    ({                                                                                             \
        static const stepper_site stepper_here = {__func__, __FILE__, name, __LINE__, 0};          \
        &stepper_here;                                                                             \
    })

/* Returns the word's old value. Only STEPPER_cas looks at expected. */
uint64_t stepper_atomic(stepper_op op, const volatile void *word, unsigned width_and_order,
                        uint64_t operand, uint64_t expected, const stepper_site *at);
void stepper_fence(int order);
/* `lockproof coverage` wraps each condition in this, which notes number + taken. */
bool stepper_branch(int number, bool taken);
void stepper_spin(bool is_barrier, const stepper_site *at);
bool stepper_swap_slips(void);
bool stepper_is_searching(void);
void stepper_sem_wait(lp_semaphore *sem, const stepper_site *at);
void stepper_sem_post(lp_semaphore *sem, const stepper_site *at);
void stepper_assert_failed(const char *text, const stepper_site *at);
_Noreturn void stepper_fail(const char *property, const char *text, const stepper_site *at);

/* The low bits of an order are the fences round the operation, and the rest is its own model. */
#define ORDER_MODEL(model, failure) ((model) << 4 | (failure) << 8)
#define STEPPER_LOADS_ONLY (ORDER_ACQUIRE | 8)
#define STEPPER_STORES_ONLY (ORDER_RELEASE | 8)

#define STEPPER_ATOMIC(op, p, v, expected, order)                                                  \
    stepper_atomic(STEPPER_##op, p, sizeof *(p) << 16 | (order), v, expected, STEPPER_SITE(#p))

#define port_load(p) STEPPER_ATOMIC(load, p, 0, 0, ORDER_NONE)
#define port_store(p, v) ((void)STEPPER_ATOMIC(store, p, v, 0, ORDER_NONE))
#define port_load_as(p, model) STEPPER_ATOMIC(load, p, 0, 0, ORDER_MODEL(model, 0))
#define port_store_as(p, v, model) ((void)STEPPER_ATOMIC(store, p, v, 0, ORDER_MODEL(model, 0)))
#define PORT_RMW(op, p, v, order) STEPPER_ATOMIC(op, p, v, 0, order)
#define port_cas(p, expected, desired, order)                                                      \
    ({                                                                                             \
        __auto_type stepper_seen = (expected);                                                     \
        __auto_type stepper_hoped = *stepper_seen;                                                 \
        *stepper_seen = STEPPER_ATOMIC(cas, p, desired, stepper_hoped, order);                     \
        *stepper_seen == stepper_hoped;                                                            \
    })

/* These two as the native port has them, which is weaker than the fences that port.h puts in. */
#ifdef C11_ORDERS
#define port_load_acquire(p) port_load_as(p, __ATOMIC_ACQUIRE)
#define port_store_release(p, v) port_store_as(p, v, __ATOMIC_RELEASE)
#endif

/* Only a search looks for races. Elsewhere this is a step, like any other store to the word. */
#define port_store_plain(p, v)                                                                     \
    (stepper_is_searching() ? (void)(*(volatile __typeof__(((void)0, *(p))) *)(p) = (v))           \
                            : port_store(p, v))
#define port_swap_slips() stepper_swap_slips()
#define port_fence(order) stepper_fence(order)
#define port_read_barrier() port_fence(STEPPER_LOADS_ONLY)
#define port_write_barrier() port_fence(STEPPER_STORES_ONLY)
#define port_spin() stepper_spin(true, STEPPER_SITE(0))
#define port_pause() stepper_spin(false, STEPPER_SITE(0))
#define port_sem_wait(sem) stepper_sem_wait(sem, STEPPER_SITE(0))
#define port_sem_post(sem) stepper_sem_post(sem, STEPPER_SITE(0))

#define port_fail(property, text) stepper_fail(property, text, STEPPER_SITE(0))
#define port_assert_failed(text) stepper_assert_failed(text, STEPPER_SITE(0))
