/*
 * A depth-first search of every schedule, or of those with at most so many preemptions.
 *
 * States are numbered from 1 as they are found. A state's mark is the lowest number that it is
 * known to lead to, where 0 stands for a proper end. A state that leads to nothing lower than
 * itself cannot get to an end: it is a deadlock, or a spin that nobody will release. If there is no
 * such state then every state can get to an end, by induction on the number.
 */
#include "stepper.h"

static bool limited;
static bool left_choices; /* a search takes only the first result of engine_choose */

static uint32_t visit(int last, int preemptions);

static uint32_t visit_after(int b, int preemptions)
{
    if (schedule_length == MOST_STEPS)
        report_end("steps");

    left_choices |= backends[b].choices > 1;

    snapshot *saved = states_save(b);
    schedule[schedule_length++] = (uint16_t)b;
    states_step(b);
    uint32_t reach = visit(b, preemptions);
    schedule_length--;
    states_restore(b, saved);
    return reach;
}

/* The scenario's end may act as any backend. */
static __attribute__((noinline)) void conclude_and_undo(void)
{
    snapshot *saved[BACKENDS];

    for (int b = 0; b < BACKENDS; b++)
        saved[b] = states_save(b);
    machine_conclude();
    for (int b = 0; b < BACKENDS; b++)
        states_restore(b, saved[b]);
}

static uint32_t visit(int last, int preemptions)
{
    slot *state = states_find(limited ? (uint64_t)preemptions << 32 | (uint32_t)last : 0);

    if (state->mark != UNMARKED)
        return state->mark;
    uint32_t number = state->mark = (uint32_t)++states_seen;

    if (machine_all_finished()) {
        conclude_and_undo();
        return state->mark = 0;
    }

    /* Leaving a backend that sleeps, spins or has returned is no preemption. */
    bool busy = last >= 0 && machine_can_step(last) && !backends[last].spun;
    for (int i = 0; i < BACKENDS; i++) {
        int b = ((last < 0 ? 0 : last) + i) % BACKENDS; /* fewest switches first: short traces */
        int left = preemptions - (limited && busy && b != last);

        if (machine_can_step(b) && left >= 0) {
            uint32_t reach = visit_after(b, left);

            if (reach < state->mark)
                state->mark = reach;
        }
    }
    if (state->mark == number) {
        /*
         * Under a limit, this may be a loop that waits without port_spin and could not be
         * preempted. Only a fair run can tell.
         */
        run_to_the_end();
        if (machine_all_finished())
            report_end("busy-wait");
        machine_conclude();
        report_end("stuck");
    }
    return state->mark;
}

/* A negative number of preemptions is no limit. */
void search(int preemptions)
{
    limited = preemptions >= 0;
    schedule = checked_alloc(MOST_STEPS * sizeof *schedule);
    states_start();
    visit(-1, limited ? preemptions : 0);
    report_end(left_choices ? "cut" : "complete");
}
