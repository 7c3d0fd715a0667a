/*
 * The one schedule that a scenario directs. Backends stand in a line, and the first runs until it
 * sleeps, returns, has spun for long or gives way; for the last two it goes to the back. One that
 * is woken goes to the front.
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

    for (int b = 0; b < BACKENDS; b++)
        if (machine_can_step(b))
            to_back(b);
    while (length > 0 && idle_steps < PATIENCE) {
        int b = line[front];
        uint64_t slice = TIME_SLICE, changes = machine_changes;
        int spins = 0;

        front = (front + 1) % BACKENDS;
        length--;
        do {
            machine_step(b);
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
}

void direct(void)
{
    run_to_the_end();
    machine_conclude();
    report_end("complete");
}
