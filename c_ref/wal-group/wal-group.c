/*
 * The protocol of the patch in "An attempt to reduce WALWriteLock contention", with its faults. It
 * loses commits.
 */
#include "../wal-flush-lock/as_posted.h"
#include "group.h"

/* The barrier is too late: nothing keeps the read of the link ahead of the store to the flag. */
static uint32_t XLogWrite_dismiss(lp_wal_member *members, uint32_t who)
{
    uint32_t next = MEMBER(who, link);

    port_set_field(port_store, members, who, writeWAL, false);
    port_fence(ORDER_RELEASE);
    return next;
}
