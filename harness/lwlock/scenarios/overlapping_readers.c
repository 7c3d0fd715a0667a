/*
 * For a directed run. A writer sleeps, and backend 0 plays two readers whose holds overlap. A fair
 * lock must turn one away before long, which lets the writer in. Then it all happens again.
 */
#include "oracles.h"

#define WRITER 1
#define OTHER_READER 2
#define MOST_OVERLAPS 100

static lp_semaphore writer_may_ask;

static void overlap(void)
{
    int holder = 0;

    subject_acquire(holder, 0, MODE_SHARED);
    port_sem_post(&writer_may_ask);
    engine_give_way();
    for (int count = 0; subject_conditional_acquire(OTHER_READER - holder, 0, MODE_SHARED);) {
        ORACLE(SleepingWriterIsWoken, ++count < MOST_OVERLAPS, "readers keep the writer asleep");
        subject_release(holder, 0, MODE_SHARED);
        holder = OTHER_READER - holder;
    }
    subject_release(holder, 0, MODE_SHARED);
    engine_give_way();
}

void scenario_backend(int me)
{
    for (int round = 0; round < 2; round++) {
        if (me == 0) {
            overlap();
        } else if (me == WRITER) {
            port_sem_wait(&writer_may_ask);
            subject_acquire(me, 0, MODE_EXCLUSIVE);
            subject_release(me, 0, MODE_EXCLUSIVE);
        }
    }
}
