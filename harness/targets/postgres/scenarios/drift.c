/*
 * For a directed run. One backend keeps a lock exclusive while another fails to get it, round after
 * round. If each round adds the same amount to the lock's bytes, something in there counts
 * failures. No run is long enough to fill a wide count, so this one skips ahead to just before each
 * carry, lowest first, and lets the real code make the carry. A count that is capped, or that wraps
 * round within its own field, then stops adding that amount and is left alone.
 *
 * Each lock has its own kind of round. On the first, all but two backends have freed the lock and
 * been held back before they could wake anyone, and a round is one of their late wakeups.
 */
#include "prelude.h"

#define HELD_AT_START MODE_EXCLUSIVE
#define STUCK_VIOLATES NothingPilesUp
#include "oracles.h"

enum { BY_LATE_WAKEUP, BY_CONDITIONAL, BY_OR_WAIT };
enum { ASKER = 1, HOLDER = BACKENDS - 1, ROUNDS = BACKENDS };

#define WORDS ((sizeof(LWLock) + sizeof(uint64_t) - 1) / sizeof(uint64_t))

static struct word {
    uint64_t last, step;
    int rounds_alike;
    int next_carry; /* the lowest bit that the real code has yet to carry into */
} seen[LOCKS][WORDS];

static bool released[LOCKS];
static lp_semaphore asker_is_done;

static bool drifts(const struct word *word)
{
    return word->step && word->rounds_alike >= 2 && word->next_carry <= 64;
}

/* How many more rounds can pass before the one that carries, or for a falling word borrows. */
static uint64_t rounds_to_carry(const struct word *word)
{
    bool falls = (int64_t)word->step < 0;
    uint64_t room = (falls ? word->last : ~word->last) & UINT64_MAX >> (64 - word->next_carry);

    return room / (falls ? -word->step : word->step);
}

static void observe(struct word *word, uint64_t now)
{
    uint64_t step = now - word->last;

    if (step != word->step)
        *word = (struct word){.step = step, .next_carry = word->next_carry};
    else if (drifts(word) && rounds_to_carry(word) == 0)
        word->next_carry++;
    word->rounds_alike++;
    word->next_carry = Max(word->next_carry, 1);
    word->last = now;
}

static void end_round(int lock)
{
    uint64_t now[WORDS] = {0}, skipped = UINT64_MAX;

    memcpy(now, subject_lock(lock), sizeof(LWLock));
    for (size_t i = 0; i < WORDS; i++) {
        observe(&seen[lock][i], now[i]);
        if (drifts(&seen[lock][i]))
            skipped = Min(skipped, rounds_to_carry(&seen[lock][i]));
    }
    if (skipped == 0 || skipped == UINT64_MAX)
        return;
    for (size_t i = 0; i < WORDS; i++)
        if (drifts(&seen[lock][i]))
            now[i] = seen[lock][i].last += skipped * seen[lock][i].step;
    memcpy((void *)subject_lock(lock), now, sizeof(LWLock));
    engine_note("skips rounds that each add the same to the lock");
}

static void judge(int me, int lock, subject_mode mode, bool granted)
{
    ORACLE(NothingPilesUp, !granted || released[lock],
           "failed attempts add up until a backend gets in beside the writer");
    if (granted)
        use(me, lock, mode);
}

static void keep_asking(int me)
{
    subject_acquire(me, BY_LATE_WAKEUP, MODE_SHARED);
    judge(me, BY_LATE_WAKEUP, MODE_SHARED, true);
    for (int lock = BY_CONDITIONAL; lock <= BY_OR_WAIT; lock++) {
        for (int round = 0; round < ROUNDS; round++) {
            for (subject_mode mode = MODE_EXCLUSIVE; mode <= MODE_SHARED; mode++)
                judge(me, lock, mode,
                      lock == BY_OR_WAIT ? subject_acquire_or_wait(me, lock, mode)
                                         : subject_conditional_acquire(me, lock, mode));
            end_round(lock);
        }
    }
    port_sem_post(&asker_is_done);
}

static void let_go(int me, int lock)
{
    released[lock] = true;
    release(me, lock, MODE_EXCLUSIVE);
}

void scenario_backend(int me)
{
    if (me == ASKER) {
        keep_asking(me);
        return;
    }
    engine_give_way();
    if (me != 0)
        acquire(me, BY_LATE_WAKEUP, MODE_EXCLUSIVE);
    if (me == HOLDER) {
        engine_give_way();
        let_go(me, BY_LATE_WAKEUP);
        return;
    }
    engine_give_way_after_write();
    release(me, BY_LATE_WAKEUP, MODE_EXCLUSIVE);
    end_round(BY_LATE_WAKEUP);
    if (me == 0) {
        /* An update wakes LWLockAcquireOrWait, which then gives up. */
        for (uint64_t value = 1; port_sem_value(&asker_is_done) == 0 && value < 8 * ROUNDS;
             value++) {
            engine_give_way();
            subject_update_var(me, BY_OR_WAIT, value);
        }
        let_go(me, BY_CONDITIONAL);
        let_go(me, BY_OR_WAIT);
    }
}
