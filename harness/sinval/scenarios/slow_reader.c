/*
 * Backend 0 sends one message at a time and backend 1 fetches one at a time, in every order of
 * CALLS calls. In a small ring only one cleanup lies between half full and full, and it must
 * signal.
 */
#include "subject.h"

#define CALLS 10

static int lag;
static bool signalled; /* since the reader last caught up */

static void sent_signal(void *context, int backend)
{
    (void)context, (void)backend;
    ORACLE(SignalComesFirst, lag > LP_SINVAL_RING / 2,
           "a backend no more than half a ring behind was signalled");
    signalled = true;
}

static void send(void)
{
    static const lp_sinval_hooks hooks = {0, 0, sent_signal, 0};
    static const lp_sinval_message message;

    engine_act_as(0);
    lp_SendSharedInvalidMessages(&queue, &message, 1, &hooks, NO_BACKENDS, 0);
    lag++;
}

static void fetch(void)
{
    lp_sinval_message message;

    engine_act_as(1);
    int count = lp_SIGetDataEntries(&queue, &message, 1, NO_BACKENDS, 1);

    ORACLE(SignalComesFirst, count != LP_SINVAL_RESET || signalled,
           "a backend was reset with no signal first");
    lag = count == LP_SINVAL_RESET ? 0 : lag - count;
    signalled &= lag > 0;
}

void scenario_setup(void)
{
    for (int order = 0; order < 1 << CALLS; order++) {
        lp_SharedInvalShmemInit(&queue, BACKENDS);
        lp_SharedInvalBackendInit(&queue, true, NO_BACKENDS, 0);
        lp_SharedInvalBackendInit(&queue, false, NO_BACKENDS, 1);
        lag = 0;
        signalled = false;
        for (int call = 0; call < CALLS; call++)
            (order >> call & 1 ? fetch : send)();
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
