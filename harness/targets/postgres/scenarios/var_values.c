/*
 * For a directed run. Backend 0 keeps the lock, and takes its variable up and down through values
 * that differ in either half. All the others wait on each value, and must be given the next.
 */
#define HELD_AT_START MODE_EXCLUSIVE
#define STUCK_VIOLATES NoMissedUpdate
#include "oracles.h"
#include "tree_subject.h"

static const uint64_t values[] = {0, 1ull << 32, 1ull << 63, UINT64_MAX, UINT32_MAX, 1, 0};
static lp_semaphore answers;

void scenario_backend(int me)
{
    for (size_t i = 1; i < sizeof values / sizeof *values; i++) {
        uint64_t value = values[i - 1];

        if (me == 0) {
            engine_give_way();
            subject_update_var(me, 0, values[i]);
            for (int b = 1; b < BACKENDS; b++)
                port_sem_wait(&answers);
        } else {
            ORACLE(WaitForVarSeesHolder, !subject_wait_for_var(me, 0, value, &value),
                   "LWLockWaitForVar called a held lock free");
            ORACLE(WaitForVarSeesHolder, value == values[i],
                   "LWLockWaitForVar gave the wrong value");
            ORACLE(WaitsAsDocumented, !subject_shows_a_wait(me),
                   "a backend still shows as waiting");
            port_sem_post(&answers);
        }
    }
    if (me == 0) {
        leave(0, MODE_EXCLUSIVE);
        subject_release_clear_var(me, 0, UINT64_MAX);
        ORACLE(WaitForVarSeesHolder, subject_read_var(0) == UINT64_MAX,
               "LWLockReleaseClearVar left the wrong value");
    }
}
