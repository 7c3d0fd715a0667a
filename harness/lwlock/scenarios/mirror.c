/*
 * Each backend makes any of the model's calls, in any order, as specs/lwlock/LWLockMirror.tla has
 * it. The last backend stands for the other users of the semaphores.
 */
#include "subject.h"

#include <string.h>

/* The file in views/ that was compiled with the lock defines this. */
void view_lock(const void *lock);

static const char *const modes[] = {"exclusive", "shared"}, *const values[] = {"0", "1"};

/* Announces a call, if the model has it. */
#define CALLS(name, argument)                                                                      \
    (strstr(MODEL_CALLS " ", name " ") &&                                                          \
     (engine_event("b%d calls %s(%s)", me, name, argument), true))

/* Nobody reads the variable in a model that has no waiter for it, and then it has one value. */
static uint64_t any_value(void)
{
    return (uint64_t)engine_choose(strstr(MODEL_CALLS, "LWLockWaitForVar") ? 2 : 1);
}

static void hold(int me, subject_mode mode)
{
    for (;;) {
        int choice = mode == MODE_EXCLUSIVE ? engine_choose(3) : 0;

        if (choice == 0) {
            subject_release(me, 0, mode);
            return;
        }
        if (choice == 1 && CALLS("LWLockReleaseClearVar", "")) {
            subject_release_clear_var(me, 0, any_value());
            return;
        }
        if (choice == 2 && CALLS("LWLockUpdateVar", ""))
            subject_update_var(me, 0, any_value());
    }
}

/* Returns false if the choice fell on a call that the model does not have. */
static __attribute__((noinline)) bool ask(int me, int call, int argument)
{
    uint64_t value;

    if (call == 0 && CALLS("LWLockAcquire", modes[argument])) {
        subject_acquire(me, 0, argument);
        hold(me, argument);
    } else if (call == 1 && CALLS("LWLockConditionalAcquire", modes[argument])) {
        if (subject_conditional_acquire(me, 0, argument))
            hold(me, argument);
    } else if (call == 2 && CALLS("LWLockAcquireOrWait", modes[argument])) {
        if (subject_acquire_or_wait(me, 0, argument))
            hold(me, argument);
    } else if (call == 3 && CALLS("LWLockWaitForVar", values[argument])) {
        bool found_free = subject_wait_for_var(me, 0, (uint64_t)argument, &value);

        engine_choose(1); /* the report is a step of its own */
        engine_event("b%d is told %s", me, found_free ? "free" : "changed", "");
    } else {
        return false;
    }
    return true;
}

void scenario_backend(int me)
{
    if (me < MODEL_BACKENDS) {
        for (int asked = 0; MODEL_ROUNDS == 0 || asked < MODEL_ROUNDS;) {
            int choice = engine_choose(8);

            asked += ask(me, choice / 2, choice % 2) && MODEL_ROUNDS > 0;
        }
        return;
    }
    for (int sent = 0; sent < MODEL_STRAY_POSTS; sent++) {
        subject_semaphore(engine_choose(MODEL_BACKENDS))->posted++;
        engine_event("a stray post", 0, "", "");
    }
}

void scenario_setup(void)
{
    subject_init();
}

void scenario_show(void)
{
    engine_show("var=%d", (int)subject_read_var(0));
    for (int b = 0; b < MODEL_BACKENDS; b++)
        engine_show("sem.b%d=%d", b, (int)port_sem_value(subject_semaphore(b)));
    view_lock(subject_lock(0));
}

/* A comparison judges no run by how it ends. */
void scenario_finish(void)
{
}

void scenario_stuck(void)
{
}
