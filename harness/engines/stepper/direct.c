/*
 * The one schedule that a scenario directs, after any steps that are given. Backends stand in a
 * line, and the first runs until it sleeps, returns, has spun for long or gives way; for the last
 * two it goes to the back. One that is woken goes to the front.
 */
#include "stepper.h"

/* Steps in which nobody sleeps, is woken, returns, or gives way after a change. Then all are stuck.
 */
#define PATIENCE (100000 + 1000 * (uint64_t)BACKENDS)

/* A loop that waits without port_spin goes to the back after this many steps. */
#define TIME_SLICE (1000 + 100 * (uint64_t)BACKENDS)

/* Enough for a backoff to run its course, so that it does not upset a scenario's order. */
#define MOST_SPINS 100

static int line[BACKENDS], front, length;

static void to_back(int b)
{
    line[(front + length++) % BACKENDS] = b;
}

static void to_front(int b)
{
    front = (front + BACKENDS - 1) % BACKENDS;
    line[front] = b;
    length++;
}

/* Returns when nobody can run, or when those who can have long been getting nowhere. */
void run_to_the_end(void)
{
    uint64_t idle_steps = 0;

    waits_are_bounded = false;
    front = length = 0;
    for (int b = 0; b < BACKENDS; b++) {
        backends[b].waits.spins_long = false;
        if (machine_can_step(b))
            to_back(b);
    }
    while (length > 0 && idle_steps < PATIENCE) {
        int b = line[front];
        uint64_t slice = TIME_SLICE, changes = machine_changes;
        int spins = 0;

        front = (front + 1) % BACKENDS;
        length--;
        do {
            machine_step(b, 0);
            idle_steps++;
            if (machine_woke >= 0 && machine_woke != b)
                to_front(machine_woke);
            if (machine_woke >= 0 || !machine_can_step(b) ||
                (backends[b].gave_way && machine_changes != changes))
                idle_steps = 0;
            spins += backends[b].spun;
        } while (machine_can_step(b) && !backends[b].gave_way && spins < MOST_SPINS && --slice);
        if (machine_can_step(b))
            to_back(b);
    }
    waits_are_bounded = true;
}

static const move *moves;
static int move_count;

static void follow_moves(void)
{
    for (const move *it = moves; it < moves + move_count; it++) {
        if (it->backend >= BACKENDS || !machine_can_step(it->backend))
            report_end("diverged");
        machine_step(it->backend, it->choice);
        if (it->choice >= 32 || !(machine_choices >> it->choice & 1))
            report_end("diverged");
    }
    run_to_the_end();
    machine_conclude();
}

void replay(const move *given, int count)
{
    moves = given;
    move_count = count;
    if (searching) {
        states_start();
        passes_run(follow_moves);
    } else {
        follow_moves();
    }
    report_end("complete");
}
