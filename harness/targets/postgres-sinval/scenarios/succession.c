/*
 * Backend 1 has the first slot, and is far behind. It takes transaction ids and leaves, while
 * backend 0, in the last slot, looks it up and sends what may signal it. Then backend 0 moves to
 * the first slot, where the ids must go on.
 */
#include "slots.h"

#ifdef TREE_HAS_SIResetAll
/* Some releases can reset every reader at once. That needs no full ring, so it has its own oracle.
 */
static void note_reset(void *context, int me)
{
    (void)context;
    excuse_what_has_begun(me);
    seen[me].resets++;
}

static const lp_sinval_hooks any_reset = {got_message, note_reset, sent_signal, 0};

#define reset_all(me) AS_BACKEND(me, SIResetAll, ())
#define receive_beside_reset(me)                                                                   \
    lp_ReceiveSharedInvalidMessages(&queue, &any_reset, NO_BACKENDS, me)

static void require_reset_and_then_messages(int me)
{
    reset_all(me);
    receive_beside_reset(me);
    ORACLE(NoLostMessage, seen[me].resets == 1, "a reader was left out when all were reset");
    for (int i = 0; i < LP_SINVAL_RING; i++)
        send(me, 1);
    receive_after_sends(me);
}
#else
#define reset_all(me) ((void)0)
#define receive_beside_reset(me) ((void)0)
#define require_reset_and_then_messages(me) ((void)0)
#endif

void scenario_setup(void)
{
    start_queue();
    join_in(1, 0, false);
    join_in(0, SLOTS - 1, true);
    for (int i = 0; i < LP_SINVAL_RING - 1; i++)
        send(0, 1);
}

void scenario_backend(int me)
{
    if (me == 0) {
        look_up(me, 0, 1, VACANT);
        send(me, 0);
        send(me, 1);
        reset_all(me);
    } else {
        receive_beside_reset(me);
        take_id(me);
        take_id(me);
        leave(me);
    }
}

void scenario_finish(void)
{
#ifdef WITNESS
    ORACLE(Witness, !seen[0].signals_sent, "the backend that leaves is signalled");
#endif
    look_up(0, -1, VACANT, VACANT);
    look_up(0, SLOTS, VACANT, VACANT);
    leave(0);
    join_in(0, 0, false);
    take_id(0);
    send(0, 1);
    receive_after_sends(0);
    require_reset_and_then_messages(0);
}
