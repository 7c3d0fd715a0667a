/* The group write patch, repaired as specs/wal-group-repaired/WALGroupRepaired.tla describes. */
#include "../wal-group/group.h"
#include "../wal/calls.h"

/* With the write lock kept, the write pointer leaves a segment only once that is synced. */
static uint32_t XLogWrite_boundary(lp_wal *wal, uint64_t end, uint32_t batch,
                                   lp_wal_member *members, lp_backend *backends, int me)
{
    (void)members;
    XLogWrite_segment(wal, end, backends, me);
    return batch;
}

static bool skips_flush(const lp_wal *wal)
{
    (void)wal;
    return false;
}

/*
 * A follower with a stray post can see the flag before our post, commit again, and overwrite its
 * link. The release keeps our read ahead of that, and pairs with the acquire in XLogFlush_sleep.
 */
static uint32_t XLogWrite_dismiss(lp_wal_member *members, uint32_t who)
{
    uint32_t next = MEMBER(who, link);

    port_set_field(port_store_release, members, who, writeWAL, false);
    return next;
}
