/*
 * For scenarios about the slots of a tree's sinvaladt.c: who gets which, and what stays with one.
 *
 * From PostgreSQL 17 a process brings its slot's number, and auxiliary processes have slots too.
 * Before that a join takes the first vacant slot, and sets MyBackendId to its number plus 1.
 */
#include "prelude.h"

#include "oracles.h"
#include "process_control.h"

#if PG_VERSION_NUM >= 170000
#define BRINGS_ITS_NUMBER true
#define EXTRA_SLOTS NUM_AUXILIARY_PROCS
#define MY_SLOT MyProcNumber
#else
#define BRINGS_ITS_NUMBER false
#define EXTRA_SLOTS 0
#define MY_SLOT (MyBackendId - 1)
#endif
#define SLOTS (MaxBackends + EXTRA_SLOTS)

/* By slot, the last transaction id that any of its owners took. */
static LocalTransactionId last_id[BACKENDS + EXTRA_SLOTS];

/* Where a process has no say, the slot must be the one that it would get. */
static inline void join_in(int me, int slot, bool sendOnly)
{
    engine_act_as(me);
    MyProcNumber = BRINGS_ITS_NUMBER ? slot : -1;
    join(me, sendOnly);
    ORACLE(SlotsAreOwned, MY_SLOT == slot, "a backend did not get the first vacant slot");
#if !BRINGS_ITS_NUMBER
    ORACLE(SlotsAreOwned, MyProc->backendId == MyBackendId, "a PGPROC has another's backend id");
#endif
}

static inline void leave(int me)
{
    lp_CleanupInvalidationState(&queue, NO_BACKENDS, me);
}

static inline void take_id(int me)
{
    engine_act_as(me);

    LocalTransactionId id = AS_BACKEND(me, GetNextLocalTransactionId, ());

    ORACLE(IdsAreFresh, LocalTransactionIdIsValid(id), "a transaction got the invalid id");
    ORACLE(IdsAreFresh, id > last_id[MY_SLOT], "a transaction got an id that its slot has had");
    last_id[MY_SLOT] = id;
}

/* What a lookup may find in a slot: a backend's number, or these. */
#define VACANT (-1)
#define XID(b) ((b) == VACANT ? InvalidTransactionId : (TransactionId)(500 + (b)))
#define XMIN(b) ((b) == VACANT ? InvalidTransactionId : (TransactionId)(300 + (b)))

static inline void start_queue(void)
{
    lp_SharedInvalShmemInit(&queue, BACKENDS);
    for (int b = 0; !BRINGS_ITS_NUMBER && b < BACKENDS; b++) {
        ProcGlobal->allProcs[b].xid = XID(b);
        ProcGlobal->allProcs[b].xmin = XMIN(b);
    }
}

/* The slot has one owner or the other. From PostgreSQL 17 the lookups are in another file. */
static inline void look_up(int me, int slot, int one, int other)
{
#if BRINGS_ITS_NUMBER
    (void)me, (void)slot, (void)one, (void)other;
#else
    TransactionId xid = 1, xmin = 1;

    engine_act_as(me);

    PGPROC *proc = AS_BACKEND(me, BackendIdGetProc, (slot + 1));
    int found = proc ? (int)(proc - ProcGlobal->allProcs) : VACANT;

    ORACLE(SlotsAreOwned, found == one || found == other, "a lookup finds the wrong process");
#if PG_VERSION_NUM >= 160000
    int subtransactions = 1;
    bool overflowed = true;

    AS_BACKEND(me, BackendIdGetTransactionIds,
               (slot + 1, &xid, &xmin, &subtransactions, &overflowed));
    ORACLE(SlotsAreOwned, !subtransactions && !overflowed, "a lookup finds subtransactions");
#else
    AS_BACKEND(me, BackendIdGetTransactionIds, (slot + 1, &xid, &xmin));
#endif
    ORACLE(SlotsAreOwned,
           (xid == XID(one) && xmin == XMIN(one)) || (xid == XID(other) && xmin == XMIN(other)),
           "a lookup finds the wrong transaction ids");
    ORACLE(NoHang, InterruptHoldoffCount == 0, "a lookup returns with a lock held");
#endif
}
