/*
 * For a directed run. Backend 0 holds the lock for longer than anyone would spin. The others ask
 * for it, one with each call and mode.
 */
#include "oracles.h"
#include "tree_subject.h"

#define TURNS 1000

static bool releasing;

void scenario_backend(int me)
{
    subject_mode mode = me % 2 ? MODE_SHARED : MODE_EXCLUSIVE;

    if (me == 0) {
        ORACLE(WaitsAsDocumented, subject_acquire_at_once(me, 0, mode),
               "LWLockAcquire says that it waited for a free lock");
        enter(me, 0, mode);
        for (int turn = 0; turn < TURNS; turn++)
            engine_give_way();
        for (int b = 1; b < BACKENDS; b++)
            ORACLE(WaitsAsDocumented, subject_shows_lock_wait(b),
                   "a backend does not show as waiting");
        releasing = true;
        release(me, 0, mode);
    } else if (me <= 2) {
        ORACLE(WaitsAsDocumented, !subject_acquire_at_once(me, 0, mode),
               "LWLockAcquire waited, and says that it did not");
        use(me, 0, mode);
    } else if (subject_acquire_or_wait(me, 0, mode)) {
        use(me, 0, mode);
    } else {
        ORACLE(WaitsAsDocumented, releasing, "LWLockAcquireOrWait gave up without waiting");
    }
    ORACLE(WaitsAsDocumented, !subject_shows_a_wait(me), "a backend still shows as waiting");
}
