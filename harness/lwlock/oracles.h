/*
 * What every LWLock scenario checks. A scenario includes this file, calls the lock through the
 * functions here, and defines scenario_backend. It may first define:
 *
 *   BEFORE_THE_LOCKS     a statement to run in the setup, before any lock is used
 *   HELD_AT_START        a mode: backend 0 holds every lock in it before the others start
 *   NEVER_RELEASED       and still holds them when the others have finished
 *   STRAY_POSTS          how many stray posts each semaphore starts with
 *   STUCK_VIOLATES       the property that a backend left waiting refutes
 *   IMBALANCE_VIOLATES   the property that a post too many or too few refutes
 *   ENDS_WAITING         somebody is meant to be left asleep; in some run backend 1 is woken
 *   WHEN_LEFT_WAITING    with that, a statement that judges who is left
 *   ANY_ENDING           a run in which all return is not judged, so as to get past another fault
 *   READERS_ALONE        nobody should ever wait
 */
#include "subject.h"

#ifndef STRAY_POSTS
#define STRAY_POSTS 0
#endif
#ifndef STUCK_VIOLATES
#define STUCK_VIOLATES NoLostWakeup
#endif
#ifndef IMBALANCE_VIOLATES
#define IMBALANCE_VIOLATES PostsBalance
#endif

/*
 * Plain data, so that a missing barrier is a data race; engine.h counts a race on guarded_* as a
 * failure of MutualExclusion. A writer raises the first on its way in and the second on its way
 * out, so a model with no races still sees an overlap, as two values that differ.
 */
static unsigned guarded_entered[LOCKS], guarded_left[LOCKS];
static unsigned writes_by[BACKENDS][LOCKS];

static inline void enter(int me, int lock, subject_mode mode)
{
    unsigned entered = guarded_entered[lock];

    engine_landmark(mode == MODE_SHARED ? "holds the lock shared" : "holds the lock exclusive");
    ORACLE(MutualExclusion, entered == guarded_left[lock], "a backend got in beside a writer");
    if (mode == MODE_EXCLUSIVE) {
        guarded_entered[lock] = entered + 1;
        writes_by[me][lock]++;
    }
}

static inline void leave(int lock, subject_mode mode)
{
    if (mode == MODE_EXCLUSIVE)
        guarded_left[lock]++;
    ORACLE(MutualExclusion, guarded_entered[lock] == guarded_left[lock],
           "a writer got in beside the holder");
}

static inline void acquire(int me, int lock, subject_mode mode)
{
    subject_acquire(me, lock, mode);
    enter(me, lock, mode);
}

static inline void release(int me, int lock, subject_mode mode)
{
    leave(lock, mode);
    subject_release(me, lock, mode);
}

/* For a backend that has just been granted the lock: a short critical section, and the release. */
static inline void use(int me, int lock, subject_mode mode)
{
    enter(me, lock, mode);
    engine_give_way();
    release(me, lock, mode);
}

static inline void acquire_and_use(int me, int lock, subject_mode mode)
{
    subject_acquire(me, lock, mode);
    use(me, lock, mode);
}

static unsigned waiting_for_var[BACKENDS];

/* Waits on lock 0 for its variable to leave 0. Returns whether it found the lock free instead. */
static inline bool wait_for_var(int me)
{
    uint64_t value = 0;

    waiting_for_var[me] = true;
    bool found_free = subject_wait_for_var(me, 0, 0, &value);
    waiting_for_var[me] = false;
    port_fence(ORDER_FULL); /* the call is no barrier, as PostgreSQL documents */
    ORACLE(WaitForVarSeesHolder, found_free || value == 1, "LWLockWaitForVar gave the wrong value");
    return found_free;
}

void scenario_setup(void)
{
    subject_init();
#ifdef READERS_ALONE
    engine_count_takes();
#endif
#ifdef BEFORE_THE_LOCKS
    BEFORE_THE_LOCKS;
#endif
    for (int b = 0; b < BACKENDS; b++)
        for (int post = 0; post < STRAY_POSTS; post++)
            port_sem_post(subject_semaphore(b));
#ifdef HELD_AT_START
    for (int lock = 0; lock < LOCKS; lock++)
        acquire(0, lock, HELD_AT_START);
#endif
}

void scenario_stuck(void)
{
#ifdef ENDS_WAITING
#ifdef WHEN_LEFT_WAITING
    WHEN_LEFT_WAITING;
#endif
#ifdef WITNESS
    ORACLE(Witness, subject_semaphore(1)->taken <= STRAY_POSTS, "a backend waited and was woken");
#endif
    return;
#endif
    for (int b = 0; b < BACKENDS; b++)
        ORACLE(NoMissedUpdate, !waiting_for_var[b], "LWLockWaitForVar sleeps through its update");
    ORACLE(STUCK_VIOLATES, false, "a backend waits, and nobody is left to wake it");
}

static bool posts_balance(void)
{
    bool balanced = true;

    for (int b = 0; b < BACKENDS; b++)
        balanced &= port_sem_value(subject_semaphore(b)) == STRAY_POSTS;
    return balanced;
}

void scenario_finish(void)
{
#ifdef READERS_ALONE
    for (int b = 0; b < BACKENDS; b++)
        ORACLE(ReadersShare, subject_semaphore(b)->taken == 0, "a reader waited among readers");
#ifdef WITNESS
    ORACLE(Witness, false, "a run has ended");
#endif
#endif
#ifdef WITNESS
    /* This must fail. If no run that ends has a wait in it, the tool cut the ones that matter. */
    for (int b = 0; b < BACKENDS; b++)
        ORACLE(Witness, subject_semaphore(b)->taken == 0, "a backend waited and was woken");
#endif
#ifdef ANY_ENDING
    return;
#endif
    ORACLE(IMBALANCE_VIOLATES, posts_balance(), "a semaphore has gained or lost a post");
    for (int lock = 0; lock < LOCKS; lock++) {
        unsigned writes = 0;

#ifdef NEVER_RELEASED
        release(0, lock, HELD_AT_START);
#endif
        for (int b = 0; b < BACKENDS; b++)
            writes += writes_by[b][lock];
        ORACLE(MutualExclusion, guarded_entered[lock] == writes && guarded_left[lock] == writes,
               "a write under the lock was lost");
        ORACLE(EndsFree, subject_conditional_acquire(0, lock, MODE_EXCLUSIVE),
               "the lock is taken though everyone has released it");
        subject_release(0, lock, MODE_EXCLUSIVE);
    }
    ORACLE(EndsFree, posts_balance(), "a last release found someone on the queue");
}
