/*
 * Backend 1 has the first slot, and is far behind. It takes transaction ids and leaves, while
 * backend 0, in the last slot, looks it up and sends what may signal it. Then backend 0 moves to
 * the first slot, where the ids must go on.
 */
#include "slots.h"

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
    } else {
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
}
