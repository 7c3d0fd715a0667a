/* An attempt, which may also queue the caller, and the word that a walk of the queue writes. */
#include "any_word.h"

/* Each end takes 18 bits at the top of the word, and the flags lie between them and the holders. */
#define ENDS_AT 28
#define FLAGS(word) (HIGH_END(word) & ((UINT64_C(1) << ENDS_AT) - 1))

static uint64_t replaced; /* the word that the write found */

static bool is_end(int who)
{
    return who >= NOBODY && who < MAX_BACKENDS;
}

static void step_after(const void *word, uint64_t old)
{
    (void)word;
    replaced = old;
    writes++;
}

void attempt_step(void)
{
    int me = nondet_int(), wait_mode = nondet_int();
    lp_mode mode = any_mode();
    uint64_t set = nondet_bool() ? RELEASE_OK : 0;

    GIVEN(me >= 0 && me < MAX_BACKENDS);
    GIVEN(wait_mode == (int)mode || wait_mode == UNTIL_FREE || wait_mode == WILL_NOT_WAIT);

    /*
     * CBMC cannot hold 2^18 slots, so only ours exists, and its pointer checks are off. The port
     * stands in for the others, and checks their numbers.
     */
    lp_backend own, *backends = &own - me;
    bool granted = LWLockAttemptLock(&lock, mode, wait_mode, set, backends, me);

    uint64_t word = lock.state64;
    int head = head_of(replaced), tail = tail_of(replaced);
    bool queued = !granted && wait_mode != WILL_NOT_WAIT, first = wait_mode == UNTIL_FREE;

    PROVE(writes == 1, "an attempt is one write");
    PROVE(granted == exclusion_holds(mode), "it is granted just if no holder conflicts");
    PROVE(LOW_END(word) == low_end_for(granted ? (int)mode : NOT_HELD),
          "the word counts the holders");
    PROVE(FLAGS(word) == (FLAGS(replaced) | set | (queued && first ? RELEASE_OK : 0)),
          "only RELEASE_OK changes among the flags");
    PROVE(head_of(word) == (queued && (first || head == NOBODY) ? me : head), "the head is right");
    PROVE(tail_of(word) == (queued && (!first || tail == NOBODY) ? me : tail), "the tail is right");
    WITNESS(granted && LOW_END(word) == MAX_BACKENDS, "every backend is a reader");
    WITNESS(queued && tail_of(word) == MAX_BACKENDS - 1 && head == 0, "the last backend queues");
}

void ends_step(void)
{
    uint64_t old = nondet_uint64();
    int head = nondet_int(), tail = nondet_int();
    walk w = {.lockers = nondet_int()};

    GIVEN(is_end(head) && is_end(tail));
    uint64_t word = LWLockWakeup_settled(&w, with_ends(old, head, tail));

    PROVE(is_end(head_of(old)) && is_end(tail_of(old)), "any word's ends are in range");
    PROVE(head_of(word) == head && tail_of(word) == tail, "the ends read back");
    PROVE(LOW_END(word) == LOW_END(old), "the word counts the holders");
    PROVE((FLAGS(word) | RELEASE_OK) == (FLAGS(old) | RELEASE_OK),
          "only RELEASE_OK changes among the flags");
    WITNESS(head == MAX_BACKENDS - 1 && tail == MAX_BACKENDS - 2, "the last backends are queued");
}
