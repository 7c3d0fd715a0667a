/*
 * Backend 0 takes the lock and disowns it, and backend 1 releases it on its behalf. Meanwhile
 * backend 0 asks for it again, in a mode that conflicts. A tree without LWLockDisown has nothing of
 * the kind to check. There backend 0 keeps its hold and releases it, and backend 1 asks.
 */
#include "tree_facts.h"
#include "turns.h"

void scenario_backend(int me)
{
    int chosen = pick_case(me, 2);
    subject_mode held = chosen ? MODE_SHARED : MODE_EXCLUSIVE;
    subject_mode wanted = chosen ? MODE_EXCLUSIVE : MODE_SHARED;

    if (me == 0)
        acquire(me, 0, held);
#ifdef TREE_HAS_LWLockDisown
    if (me == 0) {
        subject_disown(me, 0);
        start_others();
        acquire_and_use(me, 0, wanted);
    } else {
        leave(0, held);
        subject_release_disowned(me, 0, held);
    }
#else
    if (me == 0) {
        start_others();
        release(me, 0, held);
    } else {
        acquire_and_use(me, 0, wanted);
    }
#endif
}
