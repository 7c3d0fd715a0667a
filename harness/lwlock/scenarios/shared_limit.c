/*
 * For a directed run of a lock that counts its readers. While a writer sleeps, just SHARED_LIMIT
 * readers pass it one after another, and the next is refused. Then it all happens again.
 */
#include "oracles.h"

#define WRITER 1
#define PASSER 2

static lp_semaphore writer_may_ask;

static void pass_the_writer(void)
{
    int passed = 0;

    /* Of two readers the first is the one that counts. So the one that stays comes second. */
    subject_acquire(PASSER, 0, MODE_SHARED);
    subject_acquire(0, 0, MODE_SHARED);
    subject_release(PASSER, 0, MODE_SHARED);
    port_sem_post(&writer_may_ask);
    engine_give_way();
    while (subject_conditional_acquire(PASSER, 0, MODE_SHARED)) {
        ORACLE(LimitIsKept, ++passed <= SHARED_LIMIT, "too many readers passed a sleeping writer");
        subject_release(PASSER, 0, MODE_SHARED);
    }
    ORACLE(LimitIsKept, passed == SHARED_LIMIT, "a reader was refused before the limit");
    subject_release(0, 0, MODE_SHARED);
    engine_give_way();
}

void scenario_backend(int me)
{
    for (int round = 0; round < 2; round++) {
        if (me == 0) {
            pass_the_writer();
        } else if (me == WRITER) {
            port_sem_wait(&writer_may_ask);
            subject_acquire(me, 0, MODE_EXCLUSIVE);
            subject_release(me, 0, MODE_EXCLUSIVE);
        }
    }
}
