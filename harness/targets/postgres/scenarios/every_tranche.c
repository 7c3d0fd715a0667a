/*
 * Two backends contend for a lock of each built-in tranche, with each call. Backend 1 can sleep, be
 * woken, find the lock taken again and sleep once more, all with no preemption.
 */
#include "prelude.h"

#define MANY_CASES true
#include "turns.h"

void scenario_backend(int me)
{
    int chosen = pick_case(me, LWTRANCHE_FIRST_USER_DEFINED * CALLS);
    int tranche = chosen / CALLS;

    if (me == 1) {
        ask(me, chosen % CALLS);
        return;
    }
    /* The numbers of locks that were removed are left without a name. */
    if (GetLWLockIdentifier(PG_WAIT_LWLOCK, tranche))
        subject_initialize(me, 0, tranche);
    acquire(me, 0, MODE_EXCLUSIVE);
    start_others();
    let_others_run();
    release(me, 0, MODE_EXCLUSIVE);
    acquire(me, 0, MODE_EXCLUSIVE);
    let_others_run();
    subject_update_var(me, 0, 1);
    let_others_run();
    release(me, 0, MODE_EXCLUSIVE);
}
