/* Compiled after a lockless c_ref lock: its part of WordView in LWLockMirror.tla. */
#include "show_list.h"

static void show_end(const char *name, int who)
{
    engine_show(who == NOBODY ? "word.%s=none" : "word.%s=b%d", name, who);
}

void view_lock(const void *which)
{
    uint64_t word = ((const lp_lwlock *)which)->state64;

    engine_show("word.count=%d", (int)(word & SHARED_MASK));
    SHOW_FLAG(word, exclusive, EXCLUSIVE);
    SHOW_FLAG(word, releaseOk, RELEASE_OK);
    SHOW_FLAG(word, lockVar, LOCK_VAR);
    SHOW_FLAG(word, wakeUpLock, WAKE_UP_LOCK);
    show_end("head", head_of(word));
    show_end("tail", tail_of(word));
}
