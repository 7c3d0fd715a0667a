/*
 * A semaphore as every checker sees it. Anyone adds to posted; only the owner adds to taken.
 * It cannot show a fault in the kernel's semaphores, or two backends sleeping on one.
 */
#ifndef LOCKPROOF_SEMAPHORE_H
#define LOCKPROOF_SEMAPHORE_H

#include <stdint.h>

typedef struct lp_semaphore {
    _Atomic uint32_t posted;
    uint32_t taken;
} lp_semaphore;

/* Every harness keeps its semaphores in static storage, which starts as zero. */
#define port_sem_init(sem) ((void)(sem), 0)
#define port_sem_destroy(sem) ((void)(sem))

/* For the oracles, once the backends have stopped. */
#define port_sem_value(sem) (port_load(&(sem)->posted) - (sem)->taken)

#endif
