/*
 * One call at a time, in a fixed order that looks random. Backends join as readers or only to send,
 * leave, send and receive. So the slots in use have gaps, and are in no order, when the ring fills
 * and when the counters are rebased. A sender must get its own messages too.
 */
#include "subject.h"

#define CALLS 20000

/* Message n is the number n. A reader's `next` is as far as it has been served. */
static uint32_t sent;
static struct {
    uint32_t next;
    bool joined, reads;
} backends[BACKENDS];

static unsigned choose(unsigned choices)
{
    static uint32_t state;

    state = state * 1664525 + 1013904223;
    return (state >> 16) % choices;
}

static void got_message(void *context, int me, lp_sinval_message message)
{
    (void)context;
    ORACLE(NoLostMessage, backends[me].next < sent && message == backends[me].next++,
           "a backend got something other than its next message");
}

static void got_reset(void *context, int me)
{
    (void)context;
    ORACLE(ResetOnlyWhenFull, sent - backends[me].next > LP_SINVAL_RING,
           "a backend was reset with room left");
    backends[me].next = sent;
}

static const lp_sinval_hooks hooks = {got_message, got_reset, 0, 0};

static void call(int me)
{
    if (!backends[me].joined) {
        backends[me].joined = true;
        backends[me].reads = choose(4) > 0;
        backends[me].next = sent;
        lp_SharedInvalBackendInit(&queue, !backends[me].reads, NO_BACKENDS, me);
    } else if (choose(4) == 0) {
        backends[me].joined = false;
        lp_CleanupInvalidationState(&queue, NO_BACKENDS, me);
    } else if (backends[me].reads && choose(2)) {
        lp_ReceiveSharedInvalidMessages(&queue, &hooks, NO_BACKENDS, me);
        ORACLE(ReceiveCatchesUp, backends[me].next == sent,
               "a receive missed a message that was sent before it");
    } else {
        lp_sinval_message messages[] = {sent, sent + 1, sent + 2};
        unsigned count = 1 + choose(3);

        sent += count;
        lp_SendSharedInvalidMessages(&queue, messages, count, &hooks, NO_BACKENDS, me);
    }
}

void scenario_setup(void)
{
    lp_SharedInvalShmemInit(&queue, BACKENDS);
    for (int i = 0; i < CALLS; i++) {
        int me = (int)choose(BACKENDS);

        engine_act_as(me);
        call(me);
    }
}

void scenario_backend(int me)
{
    (void)me;
}

void scenario_finish(void)
{
}

void scenario_stuck(void)
{
}
