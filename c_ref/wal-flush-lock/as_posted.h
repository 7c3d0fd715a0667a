/* Under open_sync the patch skips the code that advances the flush pointer, which is wrong. */
#include "../wal/log.h"

static bool skips_flush(const lp_wal *wal)
{
    return wal->syncMethod == LP_OPEN_SYNC;
}
