/* The rest of a server, as far as sinvaladt.c calls it: two LWLocks, and signals. */
#include "processes.h"
#include "shmem.h"

#include "abstract_lock.h"

static struct {
    pg_on_exit_callback on_exit;
    Datum on_exit_argument;
    const lp_sinval_hooks *hooks; /* of the call under way */
    int held[2];                  /* by lock, 1 + its mode */
} callers[BACKENDS];

/* Only the addresses matter. */
static const LWLockPadded named_locks[NUM_INDIVIDUAL_LWLOCKS];
LWLockPadded *MainLWLockArray = (LWLockPadded *)named_locks;

void on_shmem_exit(pg_on_exit_callback function, Datum argument)
{
    callers[engine_me()].on_exit = function;
    callers[engine_me()].on_exit_argument = argument;
}

/* As in procsignal.c, a signal whose pid is not that of the slot goes nowhere. */
int SendProcSignal(pid_t pid, ProcSignalReason reason, int number)
{
    const lp_sinval_hooks *hooks = callers[engine_me()].hooks;
    int b = pid - 1;

    if (reason != PROCSIG_CATCHUP_INTERRUPT || b < 0 || b >= BACKENDS ||
        (number != -1 && number != processes[b].number))
        return -1;
    ENGINE_AT_ONCE(port_store_as(&queue.slot[b].catchupInterruptPending, true, __ATOMIC_RELEASE));
    if (hooks && hooks->wake)
        hooks->wake(hooks->context, b);
    return 0;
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

bool LWLockAcquire(LWLock *lock, LWLockMode mode)
{
    lp_LWLockAcquire(stand_in(lock), mode == LW_SHARED ? LP_SHARED : LP_EXCLUSIVE, NULL, 0);
    *held(lock) = 1 + mode;
    return true;
}

bool LWLockConditionalAcquire(LWLock *lock, LWLockMode mode)
{
    uint32_t seen = port_load(&stand_in(lock)->state);

    while (mode == LW_SHARED ? !(seen & WRITER) : !seen) {
        if (port_cas(&stand_in(lock)->state, &seen, mode == LW_SHARED ? seen + 1 : WRITER,
                     ORDER_FULL)) {
            *held(lock) = 1 + mode;
            return true;
        }
    }
    return false;
}

void LWLockRelease(LWLock *lock)
{
    lp_mode mode = *held(lock) == 1 + LW_SHARED ? LP_SHARED : LP_EXCLUSIVE;

    ORACLE(NoCrash, *held(lock), "a lock that is not held is released");
    *held(lock) = 0;
    lp_LWLockRelease(stand_in(lock), mode, NULL, 0);
}

bool LWLockHeldByMe(LWLock *lock)
{
    return *held(lock) != 0;
}

bool LWLockHeldByMeInMode(LWLock *lock, LWLockMode mode)
{
    return *held(lock) == 1 + (int)mode;
}
