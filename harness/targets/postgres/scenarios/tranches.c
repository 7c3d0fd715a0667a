/*
 * Two backends make tranches at once, and look up their own and each other's. In a second case
 * backend 0 goes on alone, to every limit and error. With CONTENDED there is one more case for each
 * call, in which they contend for a lock of a user's tranche.
 */
#include "server.h"

#define REQUESTS 2
#define BEFORE_THE_LOCKS start_server(REQUESTS)
#include "turns.h"

#ifndef CONTENDED
#define CONTENDED 0
#endif

enum { XID_GEN_LOCK = 3 }; /* a number that outside tools rely on */
enum { AT_ONCE, TO_THE_LIMITS, FIRST_CONTENDED };

static const char *const names[BACKENDS] = {"first", "second"};
static _Atomic int ids[BACKENDS];

static void make_and_look_up(int me)
{
    int id = new_tranche(me, names[me]);
    LWLockPadded *named = AS_BACKEND(me, GetNamedLWLockTranche, ("b"));

    ORACLE(TranchesAreKept, id >= LWTRANCHE_FIRST_USER_DEFINED + REQUESTS,
           "a tranche id is given out twice");
    ORACLE(TranchesAreKept, is_named(me, named->lock.tranche, "b"),
           "a named tranche's locks go by another name");
    subject_initialize(me, me, id);
    port_store_release(&ids[me], id);
    port_fence(ORDER_FULL);

    int other = (int)port_load_acquire(&ids[!me]);

    ORACLE(TranchesAreKept, other != id, "two backends get the same tranche id");
    if (other) {
#ifdef TREE_HAS_LWLockRegisterTranche
        ORACLE(TranchesAreKept, is_named(me, other, "extension"),
               "a tranche that this backend never registered has a name");
        AS_BACKEND(me, LWLockRegisterTranche, (other, names[!me]));
#endif
        ORACLE(TranchesAreKept, is_named(me, other, names[!me]), "a tranche has the wrong name");
        acquire_and_use(me, !me, MODE_SHARED);
    }
    ORACLE(TranchesAreKept, is_named(me, id, names[me]), "a tranche has lost its name");
}

static int mistakes;

static void next_mistake(int me)
{
    static const char too_long[] = {[0 ... NAMEDATALEN - 1] = 'x', '\0'};

    process_catch(ERROR, next_mistake);
    switch (mistakes++) {
    case 0:
        AS_BACKEND(me, GetNamedLWLockTranche, ("never requested"));
        break;
#ifndef TREE_HAS_LWLockRegisterTranche
    case 1:
        AS_BACKEND(me, GetNamedLWLockTranche, (names[me]));
        break;
    case 2:
        new_tranche(me, NULL);
        break;
    case 3:
        new_tranche(me, too_long);
        break;
    case 4:
        subject_initialize(me, 0, LWTRANCHE_FIRST_USER_DEFINED + REQUESTS + 1);
        break;
    case 5:
        process_catch(0, NULL);
        for (int made = REQUESTS + 1; made < subject_max_tranches; made++)
            new_tranche(me, "");
        process_catch(ERROR, next_mistake);
        new_tranche(me, "");
        break;
#endif
    default:
        (void)too_long;
        process_catch(0, NULL);
        /* This would hang if an error had left a spinlock taken. */
        AS_BACKEND(me, GetNamedLWLockTranche, ("a"));
        return;
    }
    ORACLE(MisuseIsRefused, false, "a call about a tranche that cannot be met is accepted");
}

static void go_to_the_limits(int me)
{
    int id = new_tranche(me, names[me]);

#ifdef TREE_HAS_LWLockRegisterTranche
    /* Other backends might have taken the ids between. A built-in name cannot be replaced. */
    ORACLE(TranchesAreKept, is_named(me, id + 20, "extension"),
           "a tranche that this backend never registered has a name");
    AS_BACKEND(me, LWLockRegisterTranche, (id + 20, "far"));
    AS_BACKEND(me, LWLockRegisterTranche, (LWTRANCHE_WAL_INSERT, "other"));
    ORACLE(TranchesAreKept, is_named(me, id + 20, "far"), "a tranche has the wrong name");
#endif
    ORACLE(TranchesAreKept, is_named(me, id, names[me]), "a tranche has lost its name");
    ORACLE(TranchesAreKept, is_named(me, LWTRANCHE_WAL_INSERT, "WALInsert"),
           "a built-in tranche has the wrong name");
    ORACLE(TranchesAreKept, AS_BACKEND(me, GetLWLockIdentifier, (PG_WAIT_LWLOCK, XID_GEN_LOCK)),
           "a built-in lock has no name");
    next_mistake(me);
}

void scenario_backend(int me)
{
    int chosen = pick_case(me, FIRST_CONTENDED + CONTENDED * CALLS);

    if (chosen >= FIRST_CONTENDED) {
        if (me == 0)
            subject_initialize(me, 0, new_tranche(me, names[me]));
        contend(me, chosen - FIRST_CONTENDED);
        return;
    }
    if (me == 0)
        start_others();
    if (chosen == AT_ONCE) {
        make_and_look_up(me);
        witness_the_end();
    } else if (me == 0) {
        go_to_the_limits(me);
    }
}
