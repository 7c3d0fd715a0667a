/*
 * A query is cancelled at any moment of each call. If the call takes the interrupt, its backend
 * recovers as PostgreSQL does, with LWLockReleaseAll and no more. The lock must then still work.
 */
#include "prelude.h"

#include "process_control.h"
#include "turns.h"

enum { HOLDER, ASKER, CANCELLER };

/* From here on a cancel is left pending. */
static void go_on(int me)
{
    subject_release_all(me);
    HOLD_CANCEL_INTERRUPTS();
    acquire_and_use(me, 0, MODE_EXCLUSIVE);
}

void scenario_backend(int me)
{
    int chosen = pick_case(me, 2 * CALLS), cancelled = chosen % 2 ? HOLDER : ASKER;

    if (me == CANCELLER) {
        process_cancel(cancelled);
        return;
    }
    process_catch(ERROR, go_on);
    contend(me, chosen / 2);
}
