/*
 * Each backend makes a short series of calls. PROGRAM_0 to PROGRAM_2 list them:
 *
 *   S, S2  SendSharedInvalidMessages, with one message or two
 *   R      ReceiveSharedInvalidMessages
 *   A      the same, after learning which sends have finished
 *   P      the same, only if it has a catch-up signal
 *   L, J   leave; join
 *
 * The first SEND_ONLY backends only send. Before the start, backend 0 sends READ_BY_ALL messages
 * that everyone reads, and then UNREAD more. At the end each reader receives once more.
 * With NOTHING_LEFT_BEHIND, a further send then shows that this emptied the queue.
 *
 * REACHES names what some execution must do, or the check has not tested what it is for.
 */
#include "oracles.h"

#ifndef READ_BY_ALL
#define READ_BY_ALL 0
#endif
#ifndef UNREAD
#define UNREAD 0
#endif

#define S send(me, 1);
#define S2 send(me, 2);
#define R receive(me);
#define A receive_after_sends(me);
#define P answer_signal(me);
#define L lp_CleanupInvalidationState(&queue, NO_BACKENDS, me);
#define J join(me, false);

#define LAST (BACKENDS - 1)
#define DELIVERY (seen[LAST].messages > READ_BY_ALL + UNREAD)
#define RESET (seen[LAST].resets > 0)
#define WRAPAROUND (DELIVERY && !RESET && queue.maxMsgNum < (int)port_load(&begun[0]))
#define HAND_OVER (seen[LAST - 1].signals_sent > 0) /* by a backend that sends nothing */

/* A signal means that backend 0 has sent more than half a ring. */
static inline void answer_signal(int me)
{
    if (lp_CatchupInterruptPending(&queue, me)) {
        receive(me);
        require_caught_up(me, 0, LP_SINVAL_RING / 2 + 1);
    }
}

void scenario_setup(void)
{
    lp_SharedInvalShmemInit(&queue, BACKENDS);
    for (int b = 0; b < BACKENDS; b++)
        join(b, b < SEND_ONLY);
    for (int i = 0; i < READ_BY_ALL; i++) {
        send(0, 1);
        for (int b = SEND_ONLY; b < BACKENDS; b++)
            receive(b);
    }
    for (int i = 0; i < UNREAD; i++)
        send(0, 1);
}

#include "programs.h"

void scenario_finish(void)
{
#ifdef WITNESS
    ORACLE(Witness, !(REACHES), "the scenario reaches what it is for");
#endif
    for (int b = SEND_ONLY; b < BACKENDS; b++)
        receive_after_sends(b);
#ifdef NOTHING_LEFT_BEHIND
    /* A reset excuses a message that never comes, but not one that waits for the next send. */
    send(0, 1);
    for (int b = SEND_ONLY; b < BACKENDS; b++) {
        unsigned before = seen[b].messages;

        receive_after_sends(b);
        ORACLE(ReceiveCatchesUp, seen[b].messages <= before + 1,
               "a receive left a message in the queue until the next send");
    }
#endif
}
