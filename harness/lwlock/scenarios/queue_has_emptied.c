/*
 * A reader contends with a writer, and may queue. Once it is in and the writer is out, the queue is
 * empty, so even a fair lock has to let a second reader join it.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#include "oracles.h"

static lp_semaphore reader_is_in, second_is_done;

void scenario_backend(int me)
{
    if (me == 0) {
        release(me, 0, MODE_EXCLUSIVE);
        port_sem_wait(&reader_is_in);
        ORACLE(NoPhantomQueue, subject_conditional_acquire(me, 0, MODE_SHARED),
               "a reader was refused with nobody queued");
        use(me, 0, MODE_SHARED);
        port_sem_post(&second_is_done);
    } else {
        acquire(me, 0, MODE_SHARED);
        port_sem_post(&reader_is_in);
        port_sem_wait(&second_is_done);
        release(me, 0, MODE_SHARED);
    }
}
