/* Compiled after PostgreSQL 18's sinvaladt.c: View in SinvalMirror.tla. */
#include "views/show_ring.h"

void view_queue(void)
{
    const SISeg *seg = shmInvalBuffer;

    show_counters(seg->minMsgNum, seg->maxMsgNum, seg->nextThreshold);
    for (int b = 0; b < MODEL_BACKENDS; b++) {
        const ProcState *slot = &seg->procState[b];

        show_slot(b, slot->procPid && !slot->sendOnly, slot->nextMsgNum, slot->resetState,
                  slot->signaled, slot->hasMessages);
    }
}
