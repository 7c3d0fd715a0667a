/*
 * One backend holds several locks at once, in every mix of modes and by each call. It releases them
 * one by one from each starting place, and then all together.
 */
#include "oracles.h"
#include "tree_subject.h"

static subject_mode mode_of(int lock, unsigned modes)
{
    return modes >> lock & 1 ? MODE_SHARED : MODE_EXCLUSIVE;
}

static void take_all(unsigned modes, int turn)
{
    for (int lock = 0; lock < LOCKS; lock++) {
        subject_mode mode = mode_of(lock, modes);
        int call = (lock + turn) % 3;

        if (call == 0)
            subject_acquire(0, lock, mode);
        else
            ORACLE(
                EndsFree,
                (call == 1 ? subject_conditional_acquire : subject_acquire_or_wait)(0, lock, mode),
                "a lock is taken though everyone has released it");
    }
}

void scenario_backend(int me)
{
    for (unsigned modes = 0; modes < 1u << LOCKS; modes++) {
        for (int first = 0; first < LOCKS; first++) {
            unsigned held = (1u << LOCKS) - 1;

            take_all(modes, first);
            for (int lock = first; held; lock = (lock + 1) % LOCKS) {
                subject_require_held(me, held, modes);
                subject_release(me, lock, mode_of(lock, modes));
                held &= ~(1u << lock);
            }
        }
        take_all(modes, 0);
        subject_release_all(me);
        subject_require_held(me, 0, modes);
    }
}
