/*
 * Lets one check run several cases, each under every schedule, for the price of one compilation.
 * The case is the result of a race, so both engines try them all. It takes one preemption.
 */
#include "oracles.h"
#include "tree_subject.h"

static _Atomic int offered;
static int picked;

/* With many cases, which only the stepper can afford, the offers stop once one is taken. */
#ifndef MANY_CASES
#define MANY_CASES false
#endif
static _Atomic int is_picked;
static lp_semaphore offers_made, started[BACKENDS];

/* Every backend calls this first. Backend 0 then runs alone, until it calls start_others. */
static inline int pick_case(int me, int cases)
{
    if (me == 0) {
        picked = (int)port_load(&offered);
        if (MANY_CASES)
            port_store(&is_picked, true);
        port_sem_wait(&offers_made);
        port_store(&offered, 0); /* so that how far they got makes no new state */
        return picked;
    }
    if (me == 1) {
        for (int offer = 1; offer < cases && !(MANY_CASES && port_load(&is_picked)); offer++)
            port_store(&offered, offer);
        port_sem_post(&offers_made);
    }
    port_sem_wait(&started[me]);
    return picked;
}

static inline void start_others(void)
{
    for (int b = 1; b < BACKENDS; b++)
        port_sem_post(&started[b]);
}

/* For the stepper. A backend that spins may be left with no preemption. */
static inline void let_others_run(void)
{
    port_spin();
    engine_give_way();
}

/* The ways to ask for lock 0. The first SLEEPING_CALLS of them can sleep. */
enum { ASK_EXCLUSIVE, ASK_OR_WAIT, ASK_FOR_VAR, SLEEPING_CALLS };
enum { ASK_SHARED = SLEEPING_CALLS, ASK_CONDITIONALLY, CALLS };

static inline void ask(int me, int call)
{
    if (call == ASK_EXCLUSIVE || call == ASK_SHARED)
        acquire_and_use(me, 0, call == ASK_SHARED ? MODE_SHARED : MODE_EXCLUSIVE);
    else if (call == ASK_FOR_VAR)
        wait_for_var(me);
    else if (call == ASK_OR_WAIT ? subject_acquire_or_wait(me, 0, MODE_EXCLUSIVE)
                                 : subject_conditional_acquire(me, 0, MODE_EXCLUSIVE))
        use(me, 0, MODE_EXCLUSIVE);
}

/* Backend 0 holds lock 0 as the others start to ask. It releases, gets back in, and updates. */
static inline void contend(int me, int call)
{
    if (me > 0) {
        ask(me, call);
        return;
    }
    acquire(me, 0, MODE_EXCLUSIVE);
    start_others();
    release(me, 0, MODE_EXCLUSIVE);
    acquire(me, 0, MODE_EXCLUSIVE);
    subject_update_var(me, 0, 1);
    release(me, 0, MODE_EXCLUSIVE);
}

/* For GenMC, in a scenario where nobody is woken: this shows that the run got so far. */
static inline void witness_the_end(void)
{
#ifdef WITNESS
    ORACLE(Witness, false, "a run has ended");
#endif
}
