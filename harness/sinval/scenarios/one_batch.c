/*
 * The least in which a writer and a reader can meet. One message is unread at the start, and
 * backend 0 sends another while backend 1 fetches.
 *
 * This is for CBMC, which pays dearly for each shared access. So it does without oracles.h, and at
 * the end it looks at the reader's flag where other scenarios would receive again. FAST_PATH
 * is 0 for a variant whose readers ignore that flag.
 */
#include "subject.h"

#define A_LAP_OLD 97
#define FIRST 100
#define SECOND 101

static const lp_sinval_hooks no_hooks;
static lp_sinval_message fetched[2];
static int fetched_count;

static void send(lp_sinval_message message)
{
    lp_SendSharedInvalidMessages(&queue, &message, 1, &no_hooks, NO_BACKENDS, 0);
}

void scenario_setup(void)
{
    lp_SharedInvalShmemInit(&queue, BACKENDS);
    (void)lp_SharedInvalBackendInit(&queue, false, NO_BACKENDS, 1);
    (void)lp_SharedInvalBackendInit(&queue, true, NO_BACKENDS, 0);
    queue.buffer[1].message = A_LAP_OLD;
    send(FIRST);
}

void scenario_backend(int me)
{
    if (me == 0)
        send(SECOND);
    else
        fetched_count = lp_SIGetDataEntries(&queue, fetched, 2, NO_BACKENDS, 1);
}

void scenario_stuck(void)
{
    ORACLE(NoHang, false, "a backend waits for a lock that nobody will release");
}

void scenario_finish(void)
{
    int count = fetched_count;
    bool will_look = !FAST_PATH || port_load(&queue.slot[1].hasMessages);

    ORACLE(NoLostMessage, (count < 1 || fetched[0] == FIRST) && (count < 2 || fetched[1] == SECOND),
           "a backend got something other than its next message");
    ORACLE(ReceiveCatchesUp, count == 2 || (count == 1 && will_look),
           "a receive would miss a message that was sent before it");
}
