/*
 * Stands in for PostgreSQL's storage/s_lock.h: a spinlock that is one acquiring and one releasing
 * operation, with no fence, and a spin delay that never times out. It cannot show a fault in the
 * real header.
 */
#ifndef S_LOCK_H
#define S_LOCK_H

#include "port.h"

#include "../port/builtins.h"

typedef uint32 slock_t;
#define SHADOW_SLOCK(lock) ((_Atomic uint32 *)(lock))

#define HAS_TEST_AND_SET
#define DEFAULT_SPINS_PER_DELAY 100

#define S_INIT_LOCK(lock) port_store_plain(SHADOW_SLOCK(lock), 0)
#define S_LOCK_FREE(lock) (port_load(SHADOW_SLOCK(lock)) == 0)
#ifdef REDUCED
/* A header may take a spinlock before the file has defined the bit that port_exchange asks about.
 */
#define TAS(lock)                                                                                  \
    (port_fence(ORDER_NONE), GENMC_RMW(exchange, SHADOW_SLOCK(lock), 1, ORDER_ACQUIRE))
#else
#define TAS(lock) port_exchange(SHADOW_SLOCK(lock), 1, ORDER_MODEL(__ATOMIC_ACQUIRE, 0))
#endif
#define TAS_SPIN(lock) TAS(lock)
#define SPIN_DELAY() port_pause()
#define S_UNLOCK(lock) port_store_as(SHADOW_SLOCK(lock), 0, __ATOMIC_RELEASE)
#define S_LOCK(lock)                                                                               \
    ({                                                                                             \
        while (TAS(lock))                                                                          \
            port_spin();                                                                           \
    })

typedef struct SpinDelayStatus {
    int spins, delays, cur_delay;
} SpinDelayStatus;

#define init_local_spin_delay(status)                                                              \
    ((void)((status)->spins = (status)->delays = (status)->cur_delay = 0))
#define perform_spin_delay(status) ((void)(status), port_spin())
#define s_lock(lock, ...) S_LOCK(lock)
#define finish_spin_delay(status) ((void)(status))

#endif
