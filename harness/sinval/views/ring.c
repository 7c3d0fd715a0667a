/* Compiled after a c_ref queue: View in SinvalMirror.tla. */
#include "show_ring.h"

void view_queue(void)
{
    show_counters(queue.minMsgNum, queue.maxMsgNum, queue.nextThreshold);
    for (int b = 0; b < MODEL_BACKENDS; b++) {
        const lp_sinval_slot *slot = &queue.slot[b];

        show_slot(b, slot->active && !slot->sendOnly, slot->nextMsgNum, slot->resetState,
                  slot->signaled, slot->hasMessages);
    }
}
