/* The public calls, which every variant shares. */
#include "cleanup.h"

size_t lp_SharedInvalShmemSize(int slots)
{
    if (slots < 1 || (uint32_t)slots > LP_MAX_BACKENDS)
        return 0;
    return offsetof(lp_sinval, slot) + (size_t)slots * sizeof(lp_sinval_slot);
}

void lp_SharedInvalShmemInit(lp_sinval *queue, int slots)
{
    lp_LWLockInitialize(&queue->readLock);
    lp_LWLockInitialize(&queue->writeLock);
    port_store(&queue->msgnumLock, 0);
    queue->minMsgNum = queue->maxMsgNum = 0;
    queue->nextThreshold = CLEANUP_MIN;
    queue->slots = slots;
    for (int b = 0; b < slots; b++)
        queue->slot[b].active = false;
}

bool lp_SharedInvalBackendInit(lp_sinval *queue, bool sendOnly, lp_backend *backends, int me)
{
    if (me < 0 || me >= queue->slots)
        return false;
    lp_LWLockAcquire(&queue->writeLock, LP_EXCLUSIVE, backends, me);

    lp_sinval_slot *self = &queue->slot[me];
    bool vacant = !self->active;

    if (vacant) {
        self->active = true;
        self->sendOnly = sendOnly;
        self->nextMsgNum = queue->maxMsgNum;
        self->resetState = self->signaled = false;
        self->delivered = self->fetched = 0;
        port_store(&self->hasMessages, false);
        port_store(&self->catchupInterruptPending, false);
    }
    lp_LWLockRelease(&queue->writeLock, LP_EXCLUSIVE, backends, me);
    return vacant;
}

void lp_CleanupInvalidationState(lp_sinval *queue, lp_backend *backends, int me)
{
    lp_LWLockAcquire(&queue->writeLock, LP_EXCLUSIVE, backends, me);
    queue->slot[me].active = false;
    lp_LWLockRelease(&queue->writeLock, LP_EXCLUSIVE, backends, me);
}

static bool cleanup_due(const lp_sinval *queue, int wanted)
{
    int kept = queue->maxMsgNum - queue->minMsgNum;

    return kept + wanted > LP_SINVAL_RING || kept >= queue->nextThreshold;
}

/*
 * Takes the write lock, with room for wanted messages. Waking a backend may be slow, so that is
 * done unlocked. Another writer can then take the room, and the test has to be made again.
 */
static void SIInsertDataEntries_reserve(lp_sinval *queue, int wanted, const lp_sinval_hooks *hooks,
                                        lp_backend *backends, int me)
{
    for (;;) {
        lp_LWLockAcquire(&queue->writeLock, LP_EXCLUSIVE, backends, me);
        if (!cleanup_due(queue, wanted))
            return;

        int laggard = SICleanupQueue(queue, wanted, backends, me);

        if (laggard == NO_SIGNAL)
            return;
        lp_LWLockRelease(&queue->writeLock, LP_EXCLUSIVE, backends, me);
        SICleanupQueue_wake(hooks, laggard);
    }
}

static void SIInsertDataEntries(lp_sinval *queue, const lp_sinval_message *messages, int count,
                                const lp_sinval_hooks *hooks, lp_backend *backends, int me)
{
    SIInsertDataEntries_reserve(queue, count, hooks, backends, me);

    int first = queue->maxMsgNum;

    for (int i = 0; i < count; i++)
        SIInsertDataEntries_store(queue, (first + i) % LP_SINVAL_RING, messages[i]);
    SIInsertDataEntries_publish(queue, first + count);

    /* After maxMsgNum. Otherwise a reader could clear its flag, and then find nothing new. */
    for (int b = 0; b < queue->slots; b++)
        if (SLOT(b, active) && !SLOT(b, sendOnly))
            port_store(&SLOT(b, hasMessages), true);
    lp_LWLockRelease(&queue->writeLock, LP_EXCLUSIVE, backends, me);
}

void lp_SendSharedInvalidMessages(lp_sinval *queue, const lp_sinval_message *messages, size_t count,
                                  const lp_sinval_hooks *hooks, lp_backend *backends, int me)
{
    for (size_t sent = 0; sent < count; sent += WRITE_QUANTUM) {
        size_t batch = count - sent;

        if (batch > WRITE_QUANTUM)
            batch = WRITE_QUANTUM;
        SIInsertDataEntries(queue, messages + sent, (int)batch, hooks, backends, me);
    }
}

int lp_SIGetDataEntries(lp_sinval *queue, lp_sinval_message *messages, int room,
                        lp_backend *backends, int me)
{
    lp_sinval_slot *self = &queue->slot[me];

    if (!SIGetDataEntries_worthwhile(queue, me))
        return 0;
    lp_LWLockAcquire(&queue->readLock, LP_SHARED, backends, me);

    /* Before maxMsgNum is read, so that the flag of any later batch survives. */
    port_store(&self->hasMessages, false);

    int max = SIGetDataEntries_max(queue);
    int next = self->nextMsgNum, count = 0;

    if (self->resetState) {
        self->resetState = false;
        next = max;
        count = LP_SINVAL_RESET;
    } else {
        for (; count < room && next < max; next++)
            messages[count++] = SIGetDataEntries_load(queue, next % LP_SINVAL_RING);
    }
    self->nextMsgNum = next;
    if (next < max)
        port_store(&self->hasMessages, true);
    else
        self->signaled = false;

    lp_LWLockRelease(&queue->readLock, LP_SHARED, backends, me);
    return count;
}

bool lp_CatchupInterruptPending(lp_sinval *queue, int me)
{
    if (!port_load(&queue->slot[me].catchupInterruptPending))
        return false;
    port_fence(ORDER_ACQUIRE);
    return true;
}

/* The batch is kept in the slot, so that a receive from inside a hook goes on with it, in order. */
static void deliver_batch(lp_sinval_slot *self, const lp_sinval_hooks *hooks, int me)
{
    while (self->delivered < self->fetched)
        hooks->invalidate(hooks->context, me, self->batch[self->delivered++]);
}

void lp_ReceiveSharedInvalidMessages(lp_sinval *queue, const lp_sinval_hooks *hooks,
                                     lp_backend *backends, int me)
{
    lp_sinval_slot *self = &queue->slot[me];

    deliver_batch(self, hooks, me);
    do {
        int count = lp_SIGetDataEntries(queue, self->batch, LP_SINVAL_READ_BATCH, backends, me);

        self->delivered = self->fetched = 0;
        if (count == LP_SINVAL_RESET) {
            hooks->reset(hooks->context, me);
        } else {
            self->fetched = count;
            deliver_batch(self, hooks, me);
        }
    } while (self->fetched == LP_SINVAL_READ_BATCH);

    if (lp_CatchupInterruptPending(queue, me)) {
        port_store(&self->catchupInterruptPending, false);
        lp_LWLockAcquire(&queue->writeLock, LP_EXCLUSIVE, backends, me);

        int laggard = SICleanupQueue(queue, 0, backends, me);

        lp_LWLockRelease(&queue->writeLock, LP_EXCLUSIVE, backends, me);
        SICleanupQueue_wake(hooks, laggard);
    }
}
