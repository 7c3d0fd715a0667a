/*
 * Puts a PostgreSQL tree's sinvaladt.c under the sinval scenarios, by giving it c_ref's calls. The
 * receive loop and the signal are stand-ins. Of `queue`, only the locks and the signals are used.
 */
#include "process.h"

#include "storage/ipc.h"
#include "storage/procsignal.h"
#include "storage/sinvaladt.h"

#include "subject.h"

#include "abstract_lock.h"

lp_sinval queue;
int MaxBackends = BACKENDS;
uint64_t shared_segment[256];

static bool segment_found;
static pg_on_exit_callback exit_callback;
static Datum exit_argument;

/* For whom each coroutine acts. In setup, one acts for all. */
static struct {
    ProcNumber number;
    int pid;
} acting[BACKENDS];

/* Only the addresses matter. */
static const LWLockPadded named_locks[NUM_INDIVIDUAL_LWLOCKS];
LWLockPadded *MainLWLockArray = (LWLockPadded *)named_locks;

ProcNumber *process_number(void)
{
    return &acting[engine_me()].number;
}

int *process_pid(void)
{
    return &acting[engine_me()].pid;
}

Size add_size(Size one, Size other)
{
    return one + other;
}

Size mul_size(Size one, Size other)
{
    return one * other;
}

void *ShmemInitStruct(const char *name, Size size, bool *found)
{
    (void)name;
    ORACLE(NoCrash, size <= sizeof shared_segment, "the harness has too little shared memory");
    *found = segment_found;
    segment_found = true;
    return shared_segment;
}

void on_shmem_exit(pg_on_exit_callback function, Datum argument)
{
    exit_callback = function;
    exit_argument = argument;
}

int SendProcSignal(pid_t pid, ProcSignalReason reason, ProcNumber number)
{
    (void)pid, (void)reason;
    ENGINE_AT_ONCE(port_store(&queue.slot[number].catchupInterruptPending, true));
    return 0;
}

static lp_lwlock *stand_in(const LWLock *lock)
{
    return lock == SInvalReadLock ? &queue.readLock : &queue.writeLock;
}

bool LWLockAcquire(LWLock *lock, LWLockMode mode)
{
    return lp_LWLockAcquire(stand_in(lock), mode == LW_SHARED ? LP_SHARED : LP_EXCLUSIVE, NULL, 0);
}

/* A reader is counted as it starts to wait, so a holder's mode is that of the word's top. */
void LWLockRelease(LWLock *lock)
{
    lp_lwlock *it = stand_in(lock);

    lp_LWLockRelease(it, it->state & WRITER ? LP_EXCLUSIVE : LP_SHARED, NULL, 0);
}

/* Each backend has its own pointer to the segment, and finds it as a new process would. */
static void become(int me)
{
    MyProcNumber = me;
    MyProcPid = me + 1;
    SharedInvalShmemInit();
}

void lp_SharedInvalShmemInit(lp_sinval *unused, int slots)
{
    (void)unused, (void)slots;
    become(0);
}

bool lp_SharedInvalBackendInit(lp_sinval *unused, bool sendOnly, lp_backend *backends, int me)
{
    (void)unused, (void)backends;
    become(me);
    port_store(&queue.slot[me].catchupInterruptPending, false);
    SharedInvalBackendInit(sendOnly);
    return true;
}

void lp_CleanupInvalidationState(lp_sinval *unused, lp_backend *backends, int me)
{
    (void)unused, (void)backends;
    become(me);
    exit_callback(0, exit_argument);
}

void lp_SendSharedInvalidMessages(lp_sinval *unused, const lp_sinval_message *messages,
                                  size_t count, const lp_sinval_hooks *hooks, lp_backend *backends,
                                  int me)
{
    SharedInvalidationMessage batch[MODEL_LONGEST_SEND] = {0};

    (void)unused, (void)hooks, (void)backends;
    become(me);
    for (size_t i = 0; i < count; i++)
        batch[i].cc.hashValue = (uint32)messages[i];
    SIInsertDataEntries(batch, (int)count);
}

void lp_ReceiveSharedInvalidMessages(lp_sinval *unused, const lp_sinval_hooks *hooks,
                                     lp_backend *backends, int me)
{
    SharedInvalidationMessage batch[LP_SINVAL_READ_BATCH] = {0};
    int count;

    (void)unused, (void)backends;
    become(me);
    do {
        count = SIGetDataEntries(batch, LP_SINVAL_READ_BATCH);
        if (count < 0)
            hooks->reset(hooks->context, me);
        for (int i = 0; i < count; i++)
            hooks->invalidate(hooks->context, me, batch[i].cc.hashValue);
    } while (count == LP_SINVAL_READ_BATCH);
    if (port_exchange(&queue.slot[me].catchupInterruptPending, false, ORDER_NONE))
        SICleanupQueue(false, 0);
}
