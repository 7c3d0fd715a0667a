/* A receive with nothing to do takes no lock. So it returns though a cleanup is holding them. */
#include "subject.h"

static int received;

static void got_message(void *context, int me, lp_sinval_message message)
{
    (void)context, (void)me, (void)message;
    received++;
}

static const lp_sinval_hooks hooks = {got_message, 0, 0, 0};
static const lp_sinval_message message;

static void receive_beside_a_cleanup(int me)
{
    lp_LWLockAcquire(&queue.writeLock, LP_EXCLUSIVE, NO_BACKENDS, 0);
    lp_LWLockAcquire(&queue.readLock, LP_EXCLUSIVE, NO_BACKENDS, 0);
    lp_ReceiveSharedInvalidMessages(&queue, &hooks, NO_BACKENDS, me);
    lp_LWLockRelease(&queue.readLock, LP_EXCLUSIVE, NO_BACKENDS, 0);
    lp_LWLockRelease(&queue.writeLock, LP_EXCLUSIVE, NO_BACKENDS, 0);
}

void scenario_setup(void)
{
    lp_SharedInvalShmemInit(&queue, BACKENDS);
    lp_SharedInvalBackendInit(&queue, false, NO_BACKENDS, 1);
}

void scenario_backend(int me)
{
    if (me == 0)
        return;
    /* It has read everything. */
    lp_SendSharedInvalidMessages(&queue, &message, 1, &hooks, NO_BACKENDS, me);
    lp_ReceiveSharedInvalidMessages(&queue, &hooks, NO_BACKENDS, me);
    receive_beside_a_cleanup(me);

    /* It only sends, from a slot whose last owner left a message unread. */
    lp_SendSharedInvalidMessages(&queue, &message, 1, &hooks, NO_BACKENDS, me);
    lp_CleanupInvalidationState(&queue, NO_BACKENDS, me);
    lp_SharedInvalBackendInit(&queue, true, NO_BACKENDS, me);
    receive_beside_a_cleanup(me);
}

void scenario_finish(void)
{
    ORACLE(IdleReceiveTakesNoLock, received == 1, "a receive that should be idle got a message");
}

void scenario_stuck(void)
{
    ORACLE(IdleReceiveTakesNoLock, false, "a receive with nothing to do waits for a lock");
}
