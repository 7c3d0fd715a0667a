/* The edges of what the calls take, from memory that is not zero. */
#include "subject.h"

#include <string.h>

#define REQUIRE(condition) ORACLE(ChecksItsArguments, condition, #condition)

static bool join(int me)
{
    return lp_SharedInvalBackendInit(&queue, false, NO_BACKENDS, me);
}

void scenario_setup(void)
{
    static const lp_sinval_hooks no_hooks;
    static const lp_sinval_message message;

    REQUIRE(!lp_SharedInvalShmemSize(0) && !lp_SharedInvalShmemSize(LP_MAX_BACKENDS + 1));
    REQUIRE(lp_SharedInvalShmemSize(1) && lp_SharedInvalShmemSize(LP_MAX_BACKENDS));

    /* The second slot is vacant, and then no part of the queue. */
    memset(&queue, 1, sizeof queue);
    lp_SharedInvalShmemInit(&queue, 2);
    REQUIRE(!queue.slot[1].active);
    lp_SharedInvalShmemInit(&queue, 1);
    REQUIRE(!join(-1) && !join(1));
    REQUIRE(join(0) && !join(0) && !lp_CatchupInterruptPending(&queue, 0));

    /* With no hook to wake it, a laggard is still signalled. */
    for (int i = 0; i < LP_SINVAL_RING; i++)
        lp_SendSharedInvalidMessages(&queue, &message, 1, &no_hooks, NO_BACKENDS, 0);
    REQUIRE(lp_CatchupInterruptPending(&queue, 0));
}

void scenario_backend(int me)
{
    (void)me;
}

void scenario_finish(void)
{
}

void scenario_stuck(void)
{
}
