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

#include "programs.h"
