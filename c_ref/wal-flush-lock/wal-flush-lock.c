/*
 * The patch's XLogWrite under the stock XLogFlush: a RECONSTRUCTION of the first stage of "An
 * attempt to reduce WALWriteLock contention". It loses commits.
 */
#include "as_posted.h"
#include "../wal/turn.h"

static void XLogWrite_wake(uint32_t batch, lp_wal_member *members, lp_backend *backends, int me)
{
    (void)batch, (void)members, (void)backends, (void)me;
}
