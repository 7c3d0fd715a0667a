/*
 * The lockless queue: its ends are in the word, and lwWaitLink leads from head to tail.
 *
 * Anyone may add at either end with one swap. A newcomer at the tail links the old tail to itself
 * only afterwards, so a walker may have to wait for a link. lwWaitLink is so raced on purpose: it
 * is a plain field in the patch, and a relaxed atomic here.
 *
 * Only a walker removes. It edits the links in place, and one swap installs the new ends. If that
 * fails it keeps its picks, and in its next round looks only at what was added at either end.
 */
#include "choices.h"
#include "word.h"

#define LINK(who) (&FIELD(who, lwWaitLink))

/* Readies our slot, and returns the word with us on its queue. A swap publishes both. */
static inline uint64_t LWLockQueueSelf(uint64_t word, int wait_mode, lp_backend *backends, int me)
{
    int head = head_of(word), tail = tail_of(word);

    port_store(&backends[me].lwWaiting, WAITING);
    backends[me].lwWaitMode = wait_mode;
    if (wait_mode == UNTIL_FREE) {
        port_store(&backends[me].lwWaitLink, head);
        return with_ends(word | RELEASE_OK, me, head == NOBODY ? me : tail);
    }
    port_store(&backends[me].lwWaitLink, NOBODY);
    return with_ends(word, head == NOBODY ? me : head, me);
}

typedef struct walk {
    int old_head, old_tail; /* the stretch that earlier rounds have seen, */
    int head, tail;         /* and what they left of it */
    int first, last;        /* the picks, chained by lwReleaseLink */
    int lockers;            /* the mode of the lockers among them, or UNTIL_FREE for none yet */
} walk;

/* A walk that starts with lockers as LP_EXCLUSIVE stops at the first locker, and picks none. */
static inline void LWLockWakeup_begin(walk *w, int lockers)
{
    w->old_head = w->old_tail = w->head = w->tail = w->first = w->last = NOBODY;
    w->lockers = lockers;
}

static int LWLockWakeup_await(lp_backend *backends, int who)
{
    int next;

    while ((next = port_load(LINK(who))) == NOBODY)
        port_spin();
    return next;
}

static inline void LWLockWakeup_pick(walk *w, lp_backend *backends, int who)
{
    if (LAST_PICK_FIRST) {
        FIELD(who, lwReleaseLink) = w->first;
        w->first = who;
        return;
    }
    if (w->first == NOBODY)
        w->first = who;
    else
        FIELD(w->last, lwReleaseLink) = who;
    FIELD(who, lwReleaseLink) = NOBODY;
    w->last = who;
}

/* Makes next follow prev, or be the head. */
static inline void LWLockWakeup_join(lp_backend *backends, int *head, int prev, int next)
{
    if (prev == NOBODY)
        *head = next;
    else
        port_store(LINK(prev), next);
}

/*
 * One round: picks all who wait until free, then one writer or every reader. Returns the word with
 * the ends of what is left.
 */
static uint64_t LWLockWakeup_round(walk *w, uint64_t word, lp_backend *backends)
{
    int head = head_of(word), tail = tail_of(word), who = head, prev = NOBODY, next;

    if (who != NOBODY) {
        do {
            if (who == w->old_head) {
                /* Put what is left of the old stretch in its place, and go on behind it. */
                next = w->old_tail == tail ? NOBODY : LWLockWakeup_await(backends, w->old_tail);
                if (w->tail != NOBODY && w->tail != w->old_tail)
                    port_store(LINK(w->tail), next);
                LWLockWakeup_join(backends, &head, prev, w->head == NOBODY ? next : w->head);
                if (w->tail != NOBODY)
                    prev = w->tail;
            } else {
                int wait_mode = FIELD(who, lwWaitMode);

                next = who == tail ? NOBODY : LWLockWakeup_await(backends, who);
                if (wait_mode != UNTIL_FREE && w->lockers == LP_EXCLUSIVE)
                    break;
                if (w->lockers == UNTIL_FREE)
                    w->lockers = wait_mode;
                if (wait_mode == UNTIL_FREE || wait_mode == w->lockers) {
                    LWLockWakeup_join(backends, &head, prev, next);
                    LWLockWakeup_pick(w, backends, who);
                } else {
                    prev = who;
                }
            }
            if (next == NOBODY)
                tail = prev;
            who = next;
        } while (who != NOBODY);
    }
    w->old_head = head_of(word);
    w->old_tail = tail_of(word);
    w->head = head;
    w->tail = tail;
    return with_ends(word, head, tail);
}

/* A releaser's last word on RELEASE_OK: clear if it picked a locker, who will set it again. */
static inline uint64_t LWLockWakeup_settled(const walk *w, uint64_t word)
{
    return (word & ~RELEASE_OK) | (w->lockers == UNTIL_FREE) * RELEASE_OK;
}

static void LWLockWakeup_post(const walk *w, lp_backend *backends)
{
    int who = w->first;

    if (who == NOBODY)
        return;
    do {
        int next = FIELD(who, lwReleaseLink);

        /* Once the flag shows, a sleeper that a stray post has roused can reuse its slot. */
        port_fence(WAKER_ORDER);
        port_store(&FIELD(who, lwWaiting), NOT_WAITING);
        port_fence(ORDER_RELEASE); /* the flag before the post, which is a release anyway */
        port_sem_post(&FIELD(who, sem));
        who = next;
    } while (who != NOBODY);
}
