/* Compiled after PostgreSQL 18's lwlock.c: its part of WaitListView in LWLockMirror.tla. */
#include "views/show_list.h"

void view_lock(const void *which)
{
    LWLock *lock = (LWLock *)which;
    uint32 word = pg_atomic_read_u32(&lock->state);
    int next[BACKENDS];
    bool picked[BACKENDS];

    engine_show("word.count=%d", (int)(word & LW_SHARED_MASK));
    SHOW_FLAG(word, exclusive, LW_VAL_EXCLUSIVE);
    SHOW_FLAG(word, hasWaiters, LW_FLAG_HAS_WAITERS);
    SHOW_FLAG(word, releaseOk, LW_FLAG_RELEASE_OK);
    SHOW_FLAG(word, locked, LW_FLAG_LOCKED);
    for (int b = 0; b < BACKENDS; b++) {
        next[b] = GetPGProcByNumber(b)->lwWaitLink.next;
        picked[b] = GetPGProcByNumber(b)->lwWaiting == LW_WS_PENDING_WAKEUP;
    }
    show_list(word & LW_FLAG_LOCKED, lock->waiters.head, next, picked);
}
