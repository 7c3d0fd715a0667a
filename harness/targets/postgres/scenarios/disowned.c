/*
 * Backend 0 takes the lock and disowns it, and backend 1 releases it on its behalf. Meanwhile
 * backend 0 asks for it again, in a mode that conflicts. A tree without LWLockDisown has nothing of
 * the kind to check, and there backend 1 takes the lock and releases it in the ordinary way.
 */
#include "tree_facts.h"
#include "turns.h"

void scenario_backend(int me)
{
    int chosen = pick_case(me, 2);
    subject_mode held = chosen ? MODE_SHARED : MODE_EXCLUSIVE;
    subject_mode wanted = chosen ? MODE_EXCLUSIVE : MODE_SHARED;

    if (me == 0) {
#ifdef TREE_HAS_LWLockDisown
        acquire(me, 0, held);
        subject_disown(me, 0);
#endif
        start_others();
        acquire_and_use(me, 0, wanted);
    } else {
#ifdef TREE_HAS_LWLockDisown
        leave(0, held);
        subject_release_disowned(me, 0, held);
#else
        acquire_and_use(me, 0, held);
#endif
    }
}
