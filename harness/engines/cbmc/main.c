/*
 * Runs a scenario of two backends under CBMC. This file comes last in the translation unit.
 *
 * CBMC takes a deadlock for a pass, so a backend that has to wait parks. It stops, and once the
 * other has stopped too it looks again. If its word is as it was, it would wait for ever.
 */
#include "engine.h"

_Static_assert(BACKENDS == 2, "CBMC's checks have two threads");

static __CPROVER_thread_local int cbmc_me;
static __CPROVER_thread_local bool cbmc_in_backend;

enum { RUNNING, PARKED, STUCK, FINISHED };
static int progress[BACKENDS];

int engine_me(void)
{
    return cbmc_me;
}

static void cbmc_announce(int state)
{
    port_fence(ORDER_FULL);
    progress[cbmc_me] = state;
    port_fence(ORDER_FULL);
}

static void cbmc_park(const _Atomic uint32_t *word, uint32_t value)
{
    if (!cbmc_in_backend)
        port_fail(HANG_VIOLATES, "a backend that runs alone has to wait");
    cbmc_announce(PARKED);
    __CPROVER_assume(progress[1 - cbmc_me] != RUNNING);
    port_fence(ORDER_FULL);
    __CPROVER_assume(*word == value);
    cbmc_announce(STUCK);
    __CPROVER_assume(0); /* ends this thread alone */
}

static void cbmc_backend(int me)
{
    cbmc_me = me;
    cbmc_in_backend = true;
    scenario_backend(me);
    cbmc_announce(FINISHED);
}

int main(void)
{
    scenario_setup();
    port_fence(ORDER_FULL);
__CPROVER_ASYNC_0:
    cbmc_backend(0);
__CPROVER_ASYNC_1:
    cbmc_backend(1);

    int first = progress[0], second = progress[1];
    __CPROVER_assume(first >= STUCK && second >= STUCK);
    port_fence(ORDER_FULL);
    if (first == STUCK || second == STUCK) {
        scenario_stuck();
    } else {
        scenario_finish();
        /* This must fail. If it passes, the assumptions have ruled out every run. */
        ORACLE(Witness, false, "some run reaches the end");
    }
    return 0;
}
