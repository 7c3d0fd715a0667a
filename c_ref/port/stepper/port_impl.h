/*
 * The stepper. Each operation is a call into harness/engines/stepper, which may switch to another
 * backend before it and after it. Memory is sequentially consistent, so orders are ignored.
 */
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

#define STEPPER_SITE __func__, __FILE__, __LINE__
#define STEPPER_SITE_PARAMETERS const char *function, const char *file, int line

/* Returns the word's old value. Only STEPPER_cas looks at expected. */
uint64_t stepper_atomic(stepper_op op, const volatile void *word, size_t width, uint64_t operand,
                        uint64_t expected, const char *name, STEPPER_SITE_PARAMETERS);
/* `lockproof coverage` wraps each condition in this, which notes number + taken. */
bool stepper_branch(int number, bool taken);
void stepper_yield(void);
void stepper_spin(void);
bool stepper_swap_slips(void);
void stepper_sem_wait(lp_semaphore *sem, STEPPER_SITE_PARAMETERS);
void stepper_sem_post(lp_semaphore *sem, STEPPER_SITE_PARAMETERS);
void stepper_assert_failed(const char *text, STEPPER_SITE_PARAMETERS);
_Noreturn void stepper_fail(const char *property, const char *text, STEPPER_SITE_PARAMETERS);

#define STEPPER_ATOMIC(op, p, v, expected)                                                         \
    stepper_atomic(STEPPER_##op, p, sizeof *(p), v, expected, #p, STEPPER_SITE)

#define port_load(p) STEPPER_ATOMIC(load, p, 0, 0)
#define port_store(p, v) ((void)STEPPER_ATOMIC(store, p, v, 0))
#define PORT_RMW(op, p, v, order) STEPPER_ATOMIC(op, p, v, 0)
#define port_cas(p, expected, desired, order)                                                      \
    ({                                                                                             \
        __auto_type stepper_seen = (expected);                                                     \
        __auto_type stepper_hoped = *stepper_seen;                                                 \
        *stepper_seen = STEPPER_ATOMIC(cas, p, desired, stepper_hoped);                            \
        *stepper_seen == stepper_hoped;                                                            \
    })
#define port_store_plain port_store
#define port_swap_slips() stepper_swap_slips()
#define port_fence(order) stepper_yield()
#define port_spin() stepper_spin()
#define port_sem_wait(sem) stepper_sem_wait(sem, STEPPER_SITE)
#define port_sem_post(sem) stepper_sem_post(sem, STEPPER_SITE)

#define port_fail(property, text) stepper_fail(property, text, STEPPER_SITE)
#define port_assert_failed(text) stepper_assert_failed(text, STEPPER_SITE)
