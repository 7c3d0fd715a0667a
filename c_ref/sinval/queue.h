/*
 * The queue's sizes, its rules, and what a variant supplies.
 *
 * Messages are numbered, and number n lies in buffer[n % LP_SINVAL_RING]. maxMsgNum is the next to
 * be written, and a slot's nextMsgNum the next that its backend will read. The ring keeps all from
 * minMsgNum on, which only a cleanup moves. So for each tracked backend,
 *
 *   minMsgNum <= nextMsgNum <= maxMsgNum <= minMsgNum + LP_SINVAL_RING
 *
 *   writeLock          lets one backend add messages, join or leave
 *   readLock, shared   lets each backend read messages and change its own slot
 *   both, exclusive    let a cleanup change everything
 *
 * A writer and the readers therefore run side by side, and meet at maxMsgNum and hasMessages.
 */
#include "port.h"
#include <lockproof/sinval.h>

/* When minMsgNum reaches this, it is taken off every counter. */
#ifndef LP_SINVAL_WRAPAROUND
#define LP_SINVAL_WRAPAROUND ((1 << 30) / LP_SINVAL_RING * LP_SINVAL_RING)
#endif

/* A check may define all four, to match a model. */
#ifndef CLEANUP_MIN
#define CLEANUP_MIN (LP_SINVAL_RING / 2)
#define CLEANUP_QUANTUM (LP_SINVAL_RING < 16 ? 1 : LP_SINVAL_RING / 16)
#define SIG_THRESHOLD (LP_SINVAL_RING / 2)
#define WRITE_QUANTUM (LP_SINVAL_RING < 128 ? LP_SINVAL_RING / 2 : 64)
#endif

_Static_assert(LP_SINVAL_RING >= 2 && LP_SINVAL_RING <= 1 << 29, "the ring's size is out of range");
_Static_assert(LP_SINVAL_READ_BATCH >= 1, "a receive must fetch something");
_Static_assert(LP_SINVAL_WRAPAROUND > 0 && LP_SINVAL_WRAPAROUND <= 1 << 30 &&
                   LP_SINVAL_WRAPAROUND % LP_SINVAL_RING == 0,
               "rebasing must leave each message where it lies, and no counter may overflow");

#define NO_SIGNAL (-1)

/* CBMC needs port_field. Under PSO it does not let a store at an unknown index be overtaken. */
#define MESSAGE_AT(place) port_field(queue->buffer, place, message)
#define SLOT(b, field) port_field(queue->slot, b, field)

/* Nobody else's cursor means anything. */
static inline bool tracked(const lp_sinval_slot *slot)
{
    return slot->active && !slot->sendOnly && !slot->resetState;
}

/* How a message goes into its place, and how the new maxMsgNum then becomes known. */
static void SIInsertDataEntries_store(lp_sinval *queue, int place, lp_sinval_message message);
static void SIInsertDataEntries_publish(lp_sinval *queue, int max);

/* Whether a reader need look at all; how it learns maxMsgNum; how it gets a message. */
static bool SIGetDataEntries_worthwhile(lp_sinval *queue, int me);
static int SIGetDataEntries_max(lp_sinval *queue);
static lp_sinval_message SIGetDataEntries_load(lp_sinval *queue, int place);
