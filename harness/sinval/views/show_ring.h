/* What the views share. */
#include "subject.h"

static inline void show_counters(int min, int max, int threshold)
{
    engine_show("minMsgNum=%d", min);
    engine_show("maxMsgNum=%d", max);
    engine_show("nextThreshold=%d", threshold);
}

/* Only the slot of a backend that listens means anything, and its cursor only until a reset. */
static inline void show_slot(int b, bool listens, int cursor, bool reset, bool signaled, bool flag)
{
    engine_show("slot.b%d.listens=%d", b, listens);
    engine_show("slot.b%d.nextMsgNum=%d", b, listens && !reset ? cursor : 0);
    engine_show("slot.b%d.resetState=%d", b, listens && reset);
    engine_show("slot.b%d.signaled=%d", b, listens && signaled);
    engine_show("slot.b%d.hasMessages=%d", b, listens && flag);
}
