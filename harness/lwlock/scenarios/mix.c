/*
 * Each backend makes a short series of calls on one lock. PROGRAM_0 to PROGRAM_3 list them:
 *
 *   X, S    LWLockAcquire, exclusive or shared
 *   CX, CS  LWLockConditionalAcquire
 *   WX, WS  LWLockAcquireOrWait
 *
 * Each is followed, if it succeeds, by a critical section and a release. R is a release alone, for
 * backend 0 when it is given the lock by HELD_AT_START. V is LWLockWaitForVar, which here returns
 * only on finding the lock free.
 */
#include "oracles.h"

#define TRY(call, mode)                                                                            \
    if (call(me, 0, mode))                                                                         \
        use(me, 0, mode);

#define R release(me, 0, HELD_AT_START);
#define V wait_for_var(me);
#define X acquire_and_use(me, 0, MODE_EXCLUSIVE);
#define S acquire_and_use(me, 0, MODE_SHARED);
#define CX TRY(subject_conditional_acquire, MODE_EXCLUSIVE)
#define CS TRY(subject_conditional_acquire, MODE_SHARED)
#define WX TRY(subject_acquire_or_wait, MODE_EXCLUSIVE)
#define WS TRY(subject_acquire_or_wait, MODE_SHARED)

void scenario_backend(int me)
{
    _Static_assert(BACKENDS >= 2 && BACKENDS <= 4, "mix.c runs two to four programs");
    if (me == 0) {
        PROGRAM_0
    } else if (me == 1) {
        PROGRAM_1
#if BACKENDS > 2
    } else if (me == 2) {
        PROGRAM_2
#endif
#if BACKENDS > 3
    } else {
        PROGRAM_3
#endif
    }
}

#ifdef REDUCED
#define SAME(a, b) (__builtin_strcmp(ENGINE_STRING(a), ENGINE_STRING(b)) == 0)

static bool scenario_same_as_last(int b)
{
    return (b == 1 && SAME(PROGRAM_0, PROGRAM_1)) || (b == 2 && SAME(PROGRAM_1, PROGRAM_2));
}
#endif
