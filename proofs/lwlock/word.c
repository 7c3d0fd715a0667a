/*
 * The 32-bit word at its real width. Each proof makes one call, while the other backends may
 * change the word in any valid way before each of its atomic operations.
 */
#include "valid_word.h"

static uint32_t replaced; /* the word that the last write found */

static void step_before(const void *word)
{
    if (word == &lock.state && writes == 0)
        lock.state = (uint32_t)any_valid_word();
}

static void step_after(const void *word, uint64_t old)
{
    (void)word;
    replaced = (uint32_t)old;
    writes++;
}

void attempt_step(void)
{
    lp_mode mode = any_mode();
    attempt kind = nondet_uint32();

    may_have_left_one = kind != ATTEMPT_FRESH;
    bool granted = LWLockAttemptLock(&lock, mode, kind, 0, 0);

    if (LEFTOVERS && !granted && mode == LP_SHARED && kind == ATTEMPT_FRESH)
        leftovers++;
    PROVE(writes == 1, "an attempt is one write");
    PROVE(granted == exclusion_holds(mode), "it is granted just if no holder conflicts");
    PROVE(LOW_END(lock.state) == low_end_for(granted ? (int)mode : NOT_HELD),
          "the word counts the holders");
    PROVE(readers + leftovers + granted < WRITER, "the count fits its field");
    PROVE(HIGH_END(lock.state) == HIGH_END(replaced), "the flags are as they were");
    WITNESS(granted && LOW_END(lock.state) == MAX_BACKENDS, "every backend is a reader");
    WITNESS(granted && mode == LP_EXCLUSIVE, "a writer gets in");
    WITNESS(!granted && leftovers == LEFTOVERS * (MAX_BACKENDS - 1), "an attempt fails");
}

void release_step(void)
{
    mine = any_mode();
    uint32_t word = LWLockRelease_word(&lock, mine, 0);

    leftovers = 0;
    PROVE(writes == 1 && word == lock.state, "a release is one write, and returns its result");
    PROVE(LOW_END(word) == low_end_for(NOT_HELD), "the word counts the holders");
    PROVE(HIGH_END(word) == HIGH_END(replaced), "the flags are as they were");
    PROVE(!wakeup_due(word) || readers == 0, "only the last holder wakes anyone");
    WITNESS(readers == MAX_BACKENDS - 1, "every backend was a reader");
    WITNESS(mine == LP_EXCLUSIVE && wakeup_due(word), "a writer has to wake someone");
}

/* The wait list's lock, and the swap that ends a wakeup pass. */
void flags_step(void)
{
    int which = nondet_int();

    mine = nondet_bool() ? NOT_HELD : (int)any_mode();
    may_have_left_one = mine == NOT_HELD;
    lock.waiters.head = nondet_int();
    if (which == 0)
        LWLockWaitListLock(&lock);
    else if (which == 1)
        LWLockWaitListUnlock(&lock);
    else
        LWLockWakeup_unlock(&lock, nondet_bool() ? RELEASE_OK : 0);
    PROVE(writes == 1 && LOW_END(lock.state) == low_end_for(mine), "the word counts the holders");
    WITNESS(which == 0 && LOW_END(lock.state) == MAX_BACKENDS,
            "the list is locked at a full count");
    WITNESS(which == 1, "the list is unlocked");
    WITNESS(which == 2, "a pass ends");
}
