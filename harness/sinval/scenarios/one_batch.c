/*
 * The least in which a writer and a reader can meet, for CBMC. One message is unread at the start.
 * Backend 0 sends another while backend 1 fetches, and backend 1 fetches once more at the end.
 */
#include "oracles.h"

static void fetch(int me)
{
    lp_sinval_message messages[2];
    int count = lp_SIGetDataEntries(&queue, messages, 2, NO_BACKENDS, me);

    ORACLE(NoLostMessage, count != LP_SINVAL_RESET, "a backend was reset with room left");
    for (int i = 0; i < 2; i++)
        if (i < count)
            got_message(0, me, messages[i]);
}

void scenario_setup(void)
{
    lp_SharedInvalShmemInit(&queue, BACKENDS);
    join(0, true);
    join(1, false);
    send(0, 1);
}

void scenario_backend(int me)
{
    if (me == 0)
        send(me, 1);
    else
        fetch(me);
}

void scenario_finish(void)
{
#ifdef WITNESS
    ORACLE(Witness, seen[1].messages < 2, "the reader got the new message at once");
#endif
    fetch(1);
    require_caught_up(1, 0, 2);
}
