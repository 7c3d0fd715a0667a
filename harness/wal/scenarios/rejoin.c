/*
 * Three committers join one batch in the order of their numbers, while a fourth backend holds the
 * write lock. So 0 leads, and wakes 2 and then 1. Backend 2 has a stray post, with which it can
 * leave as soon as its flag is clear, and it commits again.
 */
#define HELD_AT_START
#define STRAY_POST_TO 2
#include "wal_oracles.h"

void scenario_backend(int me)
{
    _Static_assert(BACKENDS == 4, "three committers, and the holder of the write lock");
    while (me > 0 && port_load(&wal->pendingWriteWALList) != (uint32_t)me - 1)
        port_spin();
    if (me == 3) {
        lp_LWLockRelease(&wal->writeLock, LP_EXCLUSIVE, procs, me);
        return;
    }
    commit(me, 1);
    if (me == 2)
        commit(me, 2);
}
