/* The rest of a server, as far as sinvaladt.c calls it: two LWLocks, exit callbacks and signals. */
#include "processes.h"
#include "shmem.h"

#include "abstract_lock.h"

/* With this every LWLockAcquire says that it waited, as it may behind backends that are not here.
 */
#ifndef ALWAYS_WAITS
#define ALWAYS_WAITS false
#endif

static struct {
    struct {
        pg_on_exit_callback function;
        Datum argument;
    } on_exit[4];
    int exit_callbacks;
    const lp_sinval_hooks *hooks; /* of the call under way */
    int held[2];                  /* by lock, 1 + its mode */
} callers[BACKENDS];

/* The number under which each backend takes signals, plus 1. It is 0 once the backend has left. */
static _Atomic int signal_slot[BACKENDS];

/* Only the addresses matter. Going by the constant below spares GenMC a read. */
static const LWLockPadded named_locks[NUM_INDIVIDUAL_LWLOCKS];
LWLockPadded *MainLWLockArray = (LWLockPadded *)named_locks;
#define MainLWLockArray named_locks

void on_shmem_exit(pg_on_exit_callback function, Datum argument)
{
    int me = engine_me(), at = callers[me].exit_callbacks++;

    ORACLE(Unsupported, at < (int)lengthof(callers[me].on_exit), "too many exit callbacks");
    callers[me].on_exit[at].function = function;
    callers[me].on_exit[at].argument = argument;
}

static void run_exit_callbacks(int me)
{
    while (callers[me].exit_callbacks > 0) {
        int last = --callers[me].exit_callbacks;

        callers[me].on_exit[last].function(0, callers[me].on_exit[last].argument);
    }
}

/* The harness's own bookkeeping is no step of the code under test. */
#define IN_NO_STEP(action) (engine_unbroken(1), (void)(action), engine_unbroken(-1))

/* As in procsignal.c, it fails if the pid is not that of the slot, or if the process has gone. */
int SendProcSignal(pid_t pid, ProcSignalReason reason, int number)
{
    const lp_sinval_hooks *hooks = callers[engine_me()].hooks;
    int b = pid - 1, slot;

    if (reason != PROCSIG_CATCHUP_INTERRUPT || b < 0 || b >= BACKENDS)
        return -1;
    IN_NO_STEP(slot = (int)port_load(&signal_slot[b]));
    if (slot && number != -1 && number != slot - 1)
        return -1;
    ENGINE_AT_ONCE(port_store_as(&queue.slot[b].catchupInterruptPending, true, __ATOMIC_RELEASE));
    if (hooks && hooks->wake)
        hooks->wake(hooks->context, b);
    return slot ? 0 : -1;
}

static int *held(const LWLock *lock)
{
    ORACLE(Unsupported, lock == SInvalReadLock || lock == SInvalWriteLock,
           "the harness has only SInvalReadLock and SInvalWriteLock");
    return &callers[engine_me()].held[lock == SInvalReadLock];
}

static lp_lwlock *stand_in(const LWLock *lock)
{
    return lock == SInvalReadLock ? &queue.readLock : &queue.writeLock;
}

static void now_holds(const LWLock *lock, LWLockMode mode)
{
    ORACLE(Unsupported, !*held(lock), "a backend holds one lock twice");
    *held(lock) = 1 + mode;
    HOLD_INTERRUPTS();
}

bool LWLockAcquire(LWLock *lock, LWLockMode mode)
{
    bool at_once =
        lp_LWLockAcquire(stand_in(lock), mode == LW_SHARED ? LP_SHARED : LP_EXCLUSIVE, NULL, 0);

    now_holds(lock, mode);
    return at_once && !ALWAYS_WAITS;
}

bool LWLockConditionalAcquire(LWLock *lock, LWLockMode mode)
{
    uint32_t seen = port_load(&stand_in(lock)->state);

    while (mode == LW_SHARED ? !(seen & WRITER) : !seen) {
        if (port_cas(&stand_in(lock)->state, &seen, mode == LW_SHARED ? seen + 1 : WRITER,
                     ORDER_FULL)) {
            now_holds(lock, mode);
            return true;
        }
    }
    return false;
}

void LWLockRelease(LWLock *lock)
{
    int was = *held(lock);

    ORACLE(NoCrash, was, "a lock that is not held is released");
    *held(lock) = 0;
    lp_LWLockRelease(stand_in(lock), was == 1 + LW_SHARED ? LP_SHARED : LP_EXCLUSIVE, NULL, 0);
    RESUME_INTERRUPTS();
}

void LWLockReleaseAll(void)
{
    for (int i = 0; i < 2; i++) {
        LWLock *lock = (LWLock *)(i ? SInvalWriteLock : SInvalReadLock);

        if (*held(lock)) {
            HOLD_INTERRUPTS();
            LWLockRelease(lock);
        }
    }
}

bool LWLockHeldByMe(LWLock *lock)
{
    return *held(lock) != 0;
}

bool LWLockHeldByMeInMode(LWLock *lock, LWLockMode mode)
{
    return *held(lock) == 1 + (int)mode;
}

/* For the end of each call. A lock that is still held is among the reasons for the count. */
static void require_interrupts_allowed(void)
{
    ORACLE(NoHang, InterruptHoldoffCount == 0,
           "a call returns with a lock held, or with interrupts held off");
}
