/*
 * Two readers are a full ring behind, and backend 0 has been signalled. It cleans up, as after a
 * late signal, which hands the signal on, and then it receives. Backend 1 receives with
 * a cancel pending, which must cost it no message. With REJOINS it leaves and joins instead.
 */
#include "slots.h"

static void clean_up(int me)
{
    AS_BACKEND(me, SICleanupQueue, (false, 0));
}

static void cancelled(int me)
{
    (void)me;
    LWLockReleaseAll();
}

void scenario_setup(void)
{
    start_queue();
    for (int b = 0; b < BACKENDS; b++)
        join_in(b, b, false);
    for (int i = 0; i < LP_SINVAL_RING; i++)
        send(0, 1);
}

void scenario_backend(int me)
{
    if (me == 0) {
        clean_up(me);
        receive(me);
        return;
    }
#ifdef REJOINS
    leave(me);
    join_in(me, me, false);
#else
    process_cancel(me);
    process_catch(ERROR, cancelled);
    receive(me);
    InterruptPending = false;
#endif
}

void scenario_finish(void)
{
#ifdef WITNESS
    ORACLE(Witness, seen[0].signals_sent < 2, "the signal is handed on");
#endif
    for (int b = 0; b < BACKENDS; b++)
        receive_after_sends(b);
}
