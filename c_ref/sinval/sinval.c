/*
 * The stock queue. A spinlock round maxMsgNum gives two orderings, whichever side has it first.
 *
 * Writer first: the messages are stored before the reader loads them.
 * Reader first: its clearing of hasMessages comes before the writer's setting of it.
 */
#include "calls.h"

static void SpinLockAcquire(_Atomic uint32_t *lock)
{
    for (;;) {
        uint32_t unlocked = 0;

        if (port_cas(lock, &unlocked, 1, ORDER_ACQUIRE))
            return;
        port_spin();
    }
}

static void SpinLockRelease(_Atomic uint32_t *lock)
{
    (void)port_exchange(lock, 0, ORDER_RELEASE);
}

static void SIInsertDataEntries_store(lp_sinval *queue, int place, lp_sinval_message message)
{
    MESSAGE_AT(place) = message;
}

static void SIInsertDataEntries_publish(lp_sinval *queue, int max)
{
    SpinLockAcquire(&queue->msgnumLock);
    queue->maxMsgNum = max;
    SpinLockRelease(&queue->msgnumLock);
}

/* With no ordering: a send that happened before this call has set the flag before it too. */
static bool SIGetDataEntries_worthwhile(lp_sinval *queue, int me)
{
    return port_load(&queue->slot[me].hasMessages);
}

static int SIGetDataEntries_max(lp_sinval *queue)
{
    SpinLockAcquire(&queue->msgnumLock);
    int max = queue->maxMsgNum;
    SpinLockRelease(&queue->msgnumLock);
    return max;
}

static lp_sinval_message SIGetDataEntries_load(lp_sinval *queue, int place)
{
    return MESSAGE_AT(place);
}
