/*
 * Backend 1 asks for slots that it cannot have, while backend 0, which has the first, sends to
 * itself. Each must be refused with an error, and do backend 0 no harm.
 */
#include "slots.h"

static int refusals;

static void ask_next(int me);

/* An error at a backend's start ends the process. */
static void refused(int me)
{
    LWLockReleaseAll();
    leave(me);
    refusals++;
    ask_next(me);
}

/* No slot, the one after the last, and backend 0's. Where a process has no say, all are taken. */
static void ask_next(int me)
{
    if (refusals == (BRINGS_ITS_NUMBER ? 3 : 1))
        return;
    MyProcNumber = refusals == 0 ? -1 : refusals == 1 ? SLOTS : 0;
    process_catch(PANIC, refused);
    join(me, false);
    ORACLE(SlotsAreOwned, false, "a backend was given a slot that is taken, or is not there");
}

void scenario_setup(void)
{
    MaxBackends = 1;
    start_queue();
    join_in(0, 0, false);
}

void scenario_backend(int me)
{
    if (me == 0)
        send(me, 1);
    else
        ask_next(me);
}

void scenario_finish(void)
{
#ifdef WITNESS
    ORACLE(Witness, !refusals, "a backend is refused");
#endif
    look_up(0, 0, 0, 0);
    send(0, 1);
    receive_after_sends(0);
    leave(0);
}
