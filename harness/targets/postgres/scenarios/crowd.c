/*
 * The lock is held shared MAX_BACKENDS times, and must keep a writer out all the way up and down.
 * There cannot be that many backends here, so each takes it HOLDS times. Backend 0 is the writer.
 */
#include "tree_subject.h"

#define HOLDS 128

static int holds_of(int b)
{
    long long left = subject_max_backends - (b - 1) * HOLDS;

    return left < HOLDS ? (int)left : HOLDS;
}

static void writer_tries(void)
{
    engine_act_as(0);
    ORACLE(MutualExclusion, !subject_conditional_acquire(0, 0, MODE_EXCLUSIVE),
           "a writer got in beside a crowd of readers");
}

void scenario_setup(void)
{
    int b;

    subject_init();
    for (b = 1; b < BACKENDS && holds_of(b) > 0; b++) {
        engine_act_as(b);
        for (int hold = 0; hold < holds_of(b); hold++)
            ORACLE(ReadersShare, subject_conditional_acquire(b, 0, MODE_SHARED),
                   "a reader was refused by a crowd of readers");
        writer_tries();
    }
    while (--b > 0) {
        writer_tries();
        engine_act_as(b);
        for (int hold = 0; hold < holds_of(b); hold++)
            subject_release(b, 0, MODE_SHARED);
    }
}

void scenario_backend(int me)
{
    (void)me;
}

void scenario_finish(void)
{
    ORACLE(EndsFree, subject_conditional_acquire(0, 0, MODE_EXCLUSIVE),
           "the lock is taken though everyone has released it");
}

void scenario_stuck(void)
{
}
