/*
 * The postmaster and the bootstrap process have no PGPROC. They may make every call, so long as it
 * need not wait. If it must, that is a PANIC. Backend 0 is only there to hold lock 1.
 */
#include "prelude.h"

#include "process_control.h"

#define ANY_ENDING
#include "turns.h"

static void panicked(int me)
{
    (void)me;
    witness_the_end();
}

static void take_and_release(int me, subject_mode mode)
{
    acquire(me, 0, mode);
    subject_require_held(me, 1 << 0, mode == MODE_SHARED);
    release(me, 0, mode);
    ORACLE(EndsFree, subject_conditional_acquire(me, 0, mode), "a free lock was refused");
    use(me, 0, mode);
    ORACLE(EndsFree, subject_acquire_or_wait(me, 0, mode), "a free lock was refused");
    subject_release_all(me);
#ifdef TREE_HAS_LWLockDisown
    subject_acquire(me, 0, mode);
    subject_disown(me, 0);
    subject_release_disowned(me, 0, mode);
#endif
}

void scenario_backend(int me)
{
    pick_case(me, 1);
    if (me == 0) {
        subject_acquire(me, 1, MODE_EXCLUSIVE);
        subject_update_var(me, 1, 1);
        start_others();
        return;
    }
    process_become_postmaster();
    subject_initialize(me, 0, LWTRANCHE_WAL_INSERT);
    take_and_release(me, MODE_SHARED);
    take_and_release(me, MODE_EXCLUSIVE);

    uint64_t value = 0;

    ORACLE(WaitForVarSeesHolder, wait_for_var(me), "LWLockWaitForVar called a free lock held");
    ORACLE(WaitForVarSeesHolder, !subject_wait_for_var(me, 1, 0, &value) && value == 1,
           "LWLockWaitForVar missed a value that was there");
    subject_acquire(me, 0, MODE_EXCLUSIVE);
    subject_update_var(me, 0, 1);
    subject_release_clear_var(me, 0, 0);
    ORACLE(MutualExclusion, !subject_conditional_acquire(me, 1, MODE_SHARED),
           "a backend got in beside a writer");

    process_catch(PANIC, panicked);
    subject_acquire(me, 1, MODE_SHARED);
    ORACLE(MutualExclusion, false, "a backend got in beside a writer");
}
