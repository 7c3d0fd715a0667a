/*
 * The queue with no lock round maxMsgNum, on the ground that an int is read and written atomically.
 * BROKEN: nothing orders the messages with the counter, so a reader can get an old message.
 *
 * This is a reconstruction from Tom Lane's second message in "Rewrite sinval messaging to reduce
 * contention". That design has no hasMessages, so here no reader consults it. The messages are
 * atomic too, so that the fault shows as a wrong value and not as a data race.
 */
#include "../sinval/calls.h"

static void SIInsertDataEntries_store(lp_sinval *queue, int place, lp_sinval_message message)
{
    port_store((_Atomic lp_sinval_message *)&MESSAGE_AT(place), message);
}

static void SIInsertDataEntries_publish(lp_sinval *queue, int max)
{
    port_store((_Atomic int *)&queue->maxMsgNum, max);
}

static bool SIGetDataEntries_worthwhile(lp_sinval *queue, int me)
{
    return !queue->slot[me].sendOnly;
}

static int SIGetDataEntries_max(lp_sinval *queue)
{
    return port_load((_Atomic int *)&queue->maxMsgNum);
}

static lp_sinval_message SIGetDataEntries_load(lp_sinval *queue, int place)
{
    return port_load((_Atomic lp_sinval_message *)&MESSAGE_AT(place));
}
