/*
 * Each backend makes any of the model's calls, as specs/wal/WALMirror.tla has it. The last backend
 * stands for the other users of the semaphores.
 */
#include "subject.h"

#include <stdio.h>
#include <string.h>

static const char *const positions[] = {"0", "1", "2", "3", "4", "5", "6", "7"};
_Static_assert(LOG_SIZE < 8, "too few names");

/* Announces a call, if the model has it. */
#define CALLS(name, more)                                                                          \
    (strstr(MODEL_CALLS, name) &&                                                                  \
     (engine_event("b%d calls " name "(%s%s)", me, positions[upto], more), true))

/* Returns false if the choice fell on a call that the model does not make now. */
static __attribute__((noinline)) bool call(int me, int kind, uint64_t upto)
{
    bool met = true;

    if (kind == 0 && CALLS("XLogFlush", ""))
        met = lp_XLogFlush(wal, upto, members, procs, me);
    else if (kind == 1 && CALLS("AdvanceXLInsertBuffer", ""))
        met = lp_AdvanceXLInsertBuffer(wal, upto, members, procs, me);
    else if (kind == 2 && upto > wal->logWriteResult && CALLS("XLogBackgroundFlush", ""))
        lp_XLogBackgroundFlush(wal, upto, false, members, procs, me);
    else if (kind == 3 && upto > wal->logFlushResult && CALLS("XLogBackgroundFlush", " and flush"))
        lp_XLogBackgroundFlush(wal, upto, true, members, procs, me);
    else
        return false;
    engine_choose(1); /* the return is a step of its own */
    engine_event("b%d %s", me, met ? "returns" : "fails the closing check", "");
    if (!met && WALFlushLock == HOLDER)
        *(uint32_t *)&WALFlushLock = 0;
    return true;
}

void scenario_backend(int me)
{
    for (int made = 0; me < MODEL_BACKENDS && (MODEL_ROUNDS == 0 || made < MODEL_ROUNDS);) {
        int choice = engine_choose(4 * LOG_SIZE);

        made += call(me, choice % 4, (uint64_t)choice / 4 + 1) && MODEL_ROUNDS > 0;
    }
#ifdef MODEL_STRAY_POSTS
    for (int sent = 0; me == MODEL_BACKENDS && sent < MODEL_STRAY_POSTS; sent++) {
        procs[engine_choose(MODEL_BACKENDS)].sem.posted++;
        engine_event("a stray post", 0, "", "");
    }
#endif
}

void scenario_setup(void)
{
    lp_WALInitialize(wal, SEGMENT_SIZE, SYNC_METHOD, 0);
}

static void show_units(const char *name, _Atomic unsigned *units)
{
    char bits[2 * LOG_SIZE + 1];

    for (int u = 0; u < LOG_SIZE; u++)
        snprintf(&bits[2 * u], 3, " %d", units[u] != 0);
    engine_show("%s=[%s]", name, bits + 1);
}

void scenario_show(void)
{
    engine_show("result.write=%d", (int)wal->logWriteResult);
    engine_show("result.flush=%d", (int)wal->logFlushResult);
    show_units("written", written);
    show_units("synced", synced);
#ifdef MODEL_STRAY_POSTS /* a model with a leader's list */
    char names[8 * BACKENDS + 1] = " ", *end = names;
    uint32_t who = wal->pendingWriteWALList;

    for (int shown = 0; who < BACKENDS && shown < BACKENDS; shown++, who = members[who].link)
        end += snprintf(end, 8, " b%d", (int)who);
    engine_show("pending=[%s]", names + 1);
    for (int b = 0; b < MODEL_BACKENDS; b++)
        engine_show("sem.b%d=%d", b, (int)port_sem_value(&procs[b].sem));
#endif
}

/* A comparison judges no run by how it ends. */
void scenario_finish(void)
{
}

void scenario_stuck(void)
{
}
