/*
 * What every sinval scenario checks. A scenario includes this file, calls the queue through the
 * functions here, and defines scenario_backend, scenario_setup and scenario_finish.
 *
 * A message names its sender, and how many that sender had sent before. A reader must get each
 * sender's messages one after another. Only a reset or a join excuses a gap, and only over messages
 * whose send had begun by then.
 */
#include "subject.h"

#define MESSAGE(sender, serial) (100 * ((sender) + 1) + (serial))

/* By sender. Only `finished` orders anything, and only for a reader that chooses to look at it. */
static _Atomic unsigned begun[BACKENDS], finished[BACKENDS];

/* Each is private to its backend. */
static struct {
    unsigned next[BACKENDS];    /* by sender, the serial that should come next */
    unsigned excused[BACKENDS]; /* by sender, the serials below this may be skipped */
    unsigned messages, resets, signals_sent;
} seen[BACKENDS];

static void excuse_what_has_begun(int me)
{
    for (int sender = 0; sender < BACKENDS; sender++)
        seen[me].excused[sender] = port_load(&begun[sender]);
}

static void got_message(void *context, int me, lp_sinval_message message)
{
    bool in_turn = false;

    (void)context;
    for (int sender = 0; sender < BACKENDS; sender++) {
        lp_sinval_message serial = message - MESSAGE(sender, 0);
        unsigned next = seen[me].next[sender];

        if (serial == next || (serial > next && serial <= seen[me].excused[sender])) {
            seen[me].next[sender] = (unsigned)serial + 1;
            seen[me].excused[sender] = 0;
            in_turn = true;
        }
    }
    seen[me].messages++;
    ORACLE(NoLostMessage, in_turn, "a backend got something other than its next message");
}

static void got_reset(void *context, int me)
{
    unsigned unread_or_asked = 0;

    (void)context;
    excuse_what_has_begun(me);
    for (int sender = 0; sender < BACKENDS; sender++)
        unread_or_asked += seen[me].excused[sender] - seen[me].next[sender];
    seen[me].resets++;
    ORACLE(ResetOnlyWhenFull, unread_or_asked > LP_SINVAL_RING,
           "a backend was reset with room left");
}

static void sent_signal(void *context, int backend)
{
    (void)context, (void)backend;
    seen[engine_me()].signals_sent++;
}

static const lp_sinval_hooks hooks = {got_message, got_reset, sent_signal, 0};

static inline void join(int me, bool sendOnly)
{
    bool joined = lp_SharedInvalBackendInit(&queue, sendOnly, NO_BACKENDS, me);

    ORACLE(Assert, joined, "a vacant slot was refused");
    excuse_what_has_begun(me);
}

/* count is 1 or 2. */
static inline void send(int me, unsigned count)
{
    unsigned serial = port_load(&begun[me]);
    lp_sinval_message messages[2];

    messages[0] = MESSAGE(me, serial);
    messages[1] = MESSAGE(me, serial + 1);
    port_store(&begun[me], serial + count);
    lp_SendSharedInvalidMessages(&queue, messages, count, &hooks, NO_BACKENDS, me);
    port_fence(ORDER_RELEASE);
    port_store(&finished[me], serial + count);
}

static inline void receive(int me)
{
    lp_ReceiveSharedInvalidMessages(&queue, &hooks, NO_BACKENDS, me);
}

static inline void require_caught_up(int me, int sender, unsigned sent)
{
    ORACLE(ReceiveCatchesUp, seen[me].next[sender] >= sent || seen[me].excused[sender] >= sent,
           "a receive missed a message that was sent before it");
}

/* Learns which sends have finished, as taking a sender's lock would, and must then get them all. */
static inline void receive_after_sends(int me)
{
    unsigned sent[BACKENDS];

    for (int sender = 0; sender < BACKENDS; sender++)
        sent[sender] = port_load(&finished[sender]);
    port_fence(ORDER_ACQUIRE);
    receive(me);
    for (int sender = 0; sender < BACKENDS; sender++)
        require_caught_up(me, sender, sent[sender]);
}

void scenario_stuck(void)
{
    ORACLE(NoHang, false, "a backend waits for a lock that nobody will release");
}
