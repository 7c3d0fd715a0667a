/*
 * Stands in for PostgreSQL's storage/s_lock.h: a spinlock that is an acquire and a release and no
 * more, and a spin delay that never times out. It cannot show a fault in the real header.
 */
#ifndef S_LOCK_H
#define S_LOCK_H

#include "port.h"

typedef _Atomic uint32 slock_t;

#define S_INIT_LOCK(lock) port_store(lock, 0)
#define S_LOCK_FREE(lock) (port_load(lock) == 0)
#define TAS(lock) port_exchange(lock, 1, ORDER_ACQUIRE)
#define TAS_SPIN(lock) TAS(lock)
#define SPIN_DELAY() port_spin()
#define S_UNLOCK(lock) (port_fence(ORDER_RELEASE), port_store(lock, 0))
#define S_LOCK(lock)                                                                               \
    ({                                                                                             \
        while (TAS(lock))                                                                          \
            port_spin();                                                                           \
    })

typedef struct SpinDelayStatus {
    int spins, delays, cur_delay;
} SpinDelayStatus;

#define init_local_spin_delay(status) ((void)((status)->delays = 0))
#define perform_spin_delay(status) ((void)(status), port_spin())
#define s_lock(lock, ...) S_LOCK(lock)
#define finish_spin_delay(status) ((void)(status))

#endif
