/*
 * For a directed run. The postmaster makes REQUESTS requests for named tranches, and creates the
 * locks. Backend 1 attaches anew, as under EXEC_BACKEND. Both must find every lock ready, and in
 * its tranche.
 */
#define GARBAGE 0x01
#include "server.h"

#define BEFORE_THE_LOCKS start_server(REQUESTS)
#include "oracles.h"
#include "tree_subject.h"

/* It is as LWLockInitialize would leave it, and it can be taken. */
static void require_ready(LWLockPadded *first, int count, int tranche)
{
    for (LWLockPadded *at = first; at < first + count; at++) {
        LWLock again;

        memcpy(&again, &at->lock, sizeof again);
        LWLockInitialize(&again, tranche);
        ORACLE(StartsReady, memcmp(&again, &at->lock, sizeof again) == 0,
               "a lock is not initialized, or is in the wrong tranche");
        ORACLE(StartsReady, (uintptr_t)at % LWLOCK_PADDED_SIZE == 0, "a lock is not aligned");
        ORACLE(StartsReady, LWLockConditionalAcquire(&at->lock, LW_EXCLUSIVE),
               "a new lock is taken");
        LWLockRelease(&at->lock);
    }
}

static void require_fixed_locks(int me)
{
    for (int id = 0; id < NUM_INDIVIDUAL_LWLOCKS; id++)
        require_ready(&MainLWLockArray[id], 1, id);
    require_ready(&MainLWLockArray[BUFFER_MAPPING_LWLOCK_OFFSET], NUM_BUFFER_PARTITIONS,
                  LWTRANCHE_BUFFER_MAPPING);
    require_ready(&MainLWLockArray[LOCK_MANAGER_LWLOCK_OFFSET], NUM_LOCK_PARTITIONS,
                  LWTRANCHE_LOCK_MANAGER);
    require_ready(&MainLWLockArray[PREDICATELOCK_MANAGER_LWLOCK_OFFSET],
                  NUM_PREDICATELOCK_PARTITIONS, LWTRANCHE_PREDICATE_LOCK_MANAGER);
    for (int id = NUM_INDIVIDUAL_LWLOCKS; id < LWTRANCHE_FIRST_USER_DEFINED; id++) {
        const char *name = GetLWLockIdentifier(PG_WAIT_LWLOCK, id);

        ORACLE(TranchesAreKept, name && !is_named(me, id - 1, name),
               "a built-in tranche has no name of its own");
    }
}

/* Returns the highest id among them. */
static int require_named_locks(int me)
{
    int highest = LWTRANCHE_FIRST_USER_DEFINED - 1;

    for (int request = 0; request < REQUESTS; request++) {
        name_buffer name;
        LWLockPadded *locks = GetNamedLWLockTranche(name_of(request, name));

        ORACLE(TranchesAreKept, is_named(me, locks->lock.tranche, name),
               "a named tranche's locks go by another name");
        require_ready(locks, locks_in(request), locks->lock.tranche);
        highest = Max(highest, locks->lock.tranche);
    }
    return highest;
}

static int mistakes;

static void next_mistake(int me)
{
    static const char too_long[] = {[0 ... NAMEDATALEN - 1] = 'x', '\0'};
    name_buffer name;

    check_margins(me);
    process_shmem_requests_in_progress = mistakes > 0;
    process_catch(mistakes > 0 ? ERROR : FATAL, next_mistake);
    switch (mistakes++) {
    case 0:
        RequestNamedLWLockTranche("late", 1);
        break;
#ifdef TREE_HAS_LWLockCallbacks
    case 1:
        RequestNamedLWLockTranche(NULL, 1);
        break;
    case 2:
        RequestNamedLWLockTranche(too_long, 1);
        break;
    case 3:
        RequestNamedLWLockTranche("twice", 1);
        RequestNamedLWLockTranche("twice", 1);
        break;
    case 4:
        for (int request = REQUESTS + 1; request <= subject_max_tranches; request++)
            RequestNamedLWLockTranche(name_of(request, name), 1);
        break;
#endif
    default:
        (void)too_long, (void)name;
        return;
    }
    ORACLE(MisuseIsRefused, false, "a request for a named tranche that cannot be met is accepted");
}

void scenario_backend(int me)
{
    static lp_semaphore first_is_done;
    static int highest;
    static name_buffer names[BACKENDS][40];
    int ids[lengthof(names[me])];

    if (me == 1) {
        port_sem_wait(&first_is_done);
        create_locks(me, false);
    }
    require_fixed_locks(me);
    highest = Max(highest, require_named_locks(me));
    for (size_t i = 0; i < lengthof(ids); i++) {
        ids[i] = new_tranche(me, name_of(100 * (me + 1) + (int)i, names[me][i]));
        ORACLE(TranchesAreKept, ids[i] > highest, "a tranche id is given out twice");
        highest = ids[i];
    }
    for (size_t i = 0; i < lengthof(ids); i++)
        ORACLE(TranchesAreKept, is_named(me, ids[i], names[me][i]), "a tranche has lost its name");
#ifdef TREE_HAS_LWLockRegisterTranche
    for (int id = LWTRANCHE_FIRST_USER_DEFINED + REQUESTS; id < highest + 200; id++)
        ORACLE(TranchesAreKept, (id >= ids[0] && id <= highest) || is_named(me, id, "extension"),
               "a tranche that this backend never registered has a name");
#endif
    require_named_locks(me);
    check_margins(me);
    if (me == 0)
        port_sem_post(&first_is_done);
    else
        next_mistake(me);
}
