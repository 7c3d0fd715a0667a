/* Freeing space, and choosing whom to signal. The caller holds the write lock. */
#include "queue.h"

/* Resets those who leave no room for wanted messages, and moves minMsgNum up to the rest. */
static int SICleanupQueue_sweep(lp_sinval *queue, int wanted)
{
    int max = queue->maxMsgNum, longest = 0;
    int laggard = NO_SIGNAL, laggards_lag = SIG_THRESHOLD;

    for (int b = 0; b < queue->slots; b++) {
        if (!tracked(&queue->slot[b]))
            continue;

        int lag = max - queue->slot[b].nextMsgNum;

        if (lag + wanted > LP_SINVAL_RING) {
            queue->slot[b].resetState = true;
            continue;
        }
        if (lag > longest)
            longest = lag;
        if (lag > laggards_lag && !queue->slot[b].signaled) {
            laggard = b;
            laggards_lag = lag;
        }
    }
    queue->minMsgNum = max - longest;
    return laggard;
}

/* An untracked cursor is left alone. It never advances, so rebasing it would overflow in the end.
 */
static void SICleanupQueue_rebase(lp_sinval *queue)
{
    queue->minMsgNum -= LP_SINVAL_WRAPAROUND;
    queue->maxMsgNum -= LP_SINVAL_WRAPAROUND;
    for (int b = 0; b < queue->slots; b++)
        if (tracked(&queue->slot[b]))
            queue->slot[b].nextMsgNum -= LP_SINVAL_WRAPAROUND;
}

/* The fence pairs with lp_CatchupInterruptPending: who sees its signal sees hasMessages too. */
static void SICleanupQueue_signal(lp_sinval *queue, int laggard)
{
    queue->slot[laggard].signaled = true;
    port_fence(ORDER_RELEASE);
    port_store(&queue->slot[laggard].catchupInterruptPending, true);
}

/* A variant may wrap the sweep in a policy of its own. */
#ifndef SWEEP
#define SWEEP SICleanupQueue_sweep
#endif

/* Returns the backend that it signalled, for the caller to wake once it holds no lock. */
static int SICleanupQueue(lp_sinval *queue, int wanted, lp_backend *backends, int me)
{
    lp_LWLockAcquire(&queue->readLock, LP_EXCLUSIVE, backends, me);

    int laggard = SWEEP(queue, wanted);
    int kept = queue->maxMsgNum - queue->minMsgNum;

    if (queue->minMsgNum >= LP_SINVAL_WRAPAROUND)
        SICleanupQueue_rebase(queue);
    queue->nextThreshold =
        kept < CLEANUP_MIN ? CLEANUP_MIN : kept - kept % CLEANUP_QUANTUM + CLEANUP_QUANTUM;
    if (laggard != NO_SIGNAL)
        SICleanupQueue_signal(queue, laggard);

    lp_LWLockRelease(&queue->readLock, LP_EXCLUSIVE, backends, me);
    return laggard;
}

static void SICleanupQueue_wake(const lp_sinval_hooks *hooks, int laggard)
{
    if (laggard != NO_SIGNAL && hooks->wake)
        hooks->wake(hooks->context, laggard);
}
