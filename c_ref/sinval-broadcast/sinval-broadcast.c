/*
 * Signal everyone and reset everyone: a RECONSTRUCTION, as specs/sinval-broadcast has it. The wake
 * hook is called for the furthest behind alone, so the others have to poll.
 */
#include <lockproof/sinval.h>

static int SICleanupQueue_broadcast(lp_sinval *queue, int wanted);

#define SWEEP SICleanupQueue_broadcast
#include "../sinval/sinval.c"

static int SICleanupQueue_broadcast(lp_sinval *queue, int wanted)
{
    bool full = false;

    for (int b = 0; b < queue->slots; b++)
        if (tracked(&queue->slot[b]) &&
            queue->maxMsgNum - queue->slot[b].nextMsgNum + wanted > LP_SINVAL_RING)
            full = true;
    for (int b = 0; b < queue->slots; b++)
        if (full && tracked(&queue->slot[b]))
            queue->slot[b].resetState = true;

    int laggard = SICleanupQueue_sweep(queue, wanted);

    /* Only a writer signals. */
    if (wanted == 0 || laggard == NO_SIGNAL)
        return NO_SIGNAL;
    for (int b = 0; b < queue->slots; b++)
        if (b != laggard && tracked(&queue->slot[b]))
            SICleanupQueue_signal(queue, b);
    return laggard;
}
