/*
 * Each mistake that lwlock.c is meant to refuse. An ERROR must leave the locks as they were.
 * Backend 1 lets go of what it does not hold, and queues twice. Then backend 0 takes one lock too
 * many, by each call. With NO_RECOVERY it keeps what it has by then, which spares GenMC most of the
 * work.
 */
#include "prelude.h"

#include "process_control.h"

#define ANY_ENDING
#define STUCK_VIOLATES MisuseIsRefused
#include "turns.h"

enum { FILLER, SPARE, BUSY, ALSO_BUSY };

static int mistakes[BACKENDS];
static bool interrupted;
static lp_semaphore panicked;

/* As a signal handler would, if it took a lock. */
void scenario_before_sleep(int me)
{
    ORACLE(MisuseIsRefused, !interrupted, "a backend queues for two locks at once");
    interrupted = true;
    subject_acquire(me, ALSO_BUSY, MODE_EXCLUSIVE);
}

static void recover(int me)
{
    subject_release_all(me);
    for (int lock = FILLER; lock <= SPARE; lock++) {
        ORACLE(EndsFree, subject_conditional_acquire(me, lock, MODE_EXCLUSIVE),
               "a lock stays taken after an error");
        subject_release(me, lock, MODE_EXCLUSIVE);
    }
}

static void end_with_panic(int me)
{
    (void)me;
    witness_the_end();
    port_sem_post(&panicked);
}

static void let_go_wrongly(int me)
{
    process_catch(ERROR, let_go_wrongly);
    switch (mistakes[me]++) {
    case 0:
        subject_release(me, BUSY, MODE_EXCLUSIVE);
        break;
    case 1:
        subject_acquire(me, FILLER, MODE_SHARED);
        subject_release(me, SPARE, MODE_SHARED);
        break;
    case 2:
#ifdef TREE_HAS_LWLockDisown
        subject_disown(me, SPARE);
#else
        subject_release_clear_var(me, SPARE, 0);
#endif
        break;
    default:
        process_catch(0, NULL);
        subject_require_held(me, 1 << FILLER, 1 << FILLER);
        recover(me);
        process_catch(PANIC, end_with_panic);
        subject_acquire(me, BUSY, MODE_EXCLUSIVE);
        ORACLE(MisuseIsRefused, false, "a backend queues for two locks at once");
    }
    ORACLE(MisuseIsRefused, false, "a backend lets go of a lock that it does not hold");
}

static void take_one_more(int me)
{
    process_catch(ERROR, take_one_more);
    switch (mistakes[me]++) {
    case 0:
        subject_acquire(me, SPARE, MODE_EXCLUSIVE);
        break;
    case 1:
        subject_conditional_acquire(me, SPARE, MODE_EXCLUSIVE);
        break;
    case 2:
        subject_acquire_or_wait(me, SPARE, MODE_EXCLUSIVE);
        break;
    default:
        process_catch(0, NULL);
#ifndef NO_RECOVERY
        subject_require_held(me, 1 << FILLER | 1 << BUSY | 1 << ALSO_BUSY, 1 << FILLER);
        recover(me);
#endif
        return;
    }
    ORACLE(MisuseIsRefused, false, "a backend takes more locks than it can keep track of");
}

void scenario_backend(int me)
{
    pick_case(me, 1);
    if (me == 1) {
        let_go_wrongly(me);
        return;
    }
    subject_acquire(me, BUSY, MODE_EXCLUSIVE);
    subject_acquire(me, ALSO_BUSY, MODE_EXCLUSIVE);
    start_others();
    port_sem_wait(&panicked);
    for (int held = 2; held < subject_max_held; held++)
        subject_acquire(me, FILLER, MODE_SHARED);
    take_one_more(me);
}
