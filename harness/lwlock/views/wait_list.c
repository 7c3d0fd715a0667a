/* Compiled after a c_ref lock that has a wait list: its part of WaitListView in LWLockMirror.tla.
 */
#include "show_list.h"

void view_lock(const void *which)
{
    const lp_lwlock *lock = which;
    const lp_backend *slots = (const lp_backend *)subject_semaphore(0); /* its first field */
    uint32_t word = lock->state;
    int next[BACKENDS];
    bool picked[BACKENDS];

    engine_show("word.count=%d", (int)(word & SHARED_MASK));
    SHOW_FLAG(word, exclusive, EXCLUSIVE);
    SHOW_FLAG(word, hasWaiters, HAS_WAITERS);
    SHOW_FLAG(word, releaseOk, RELEASE_OK);
    SHOW_FLAG(word, locked, LIST_LOCKED);
#ifdef FAIR
    SHOW_FLAG(word, fair, FAIR);
#endif
#ifdef COUNT_LOCK
    SHOW_FLAG(word, countLock, COUNT_LOCK);
#endif
    for (int b = 0; b < BACKENDS; b++) {
        next[b] = slots[b].next;
        picked[b] = slots[b].lwWaiting == PENDING;
    }
    show_list(word & LIST_LOCKED, lock->waiters.head, next, picked);
}
