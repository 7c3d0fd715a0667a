/*
 * The stepper's output: one record to a line, with tabs between fields.
 *
 *   event BACKEND FUNCTION FILE LINE OPERATION NAME BEFORE AFTER TARGET
 *   gap EVENTS                                   events left out of a long trace
 *   violation PROPERTY BACKEND FUNCTION FILE LINE TEXT
 *   schedule BACKEND...                          the steps that led to the violation above
 *   measure NAME VALUE                           a figure that the scenario gave
 *   end HOW STEPS STATES                         the last line of every run that was not killed
 *
 * Events are printed only when a violation needs them, and a long run keeps only its two ends.
 */
#include "stepper.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define WHOLE_TRACE 2000
#define TRACE_END 24

uint16_t *schedule;
size_t schedule_length;
uint64_t steps_taken, states_seen;
bool tracing;

static event ring[WHOLE_TRACE];
static uint64_t recorded, printed;

/* The latest landmark that has left the ring's end. */
static event last_landmark;
static uint64_t last_landmark_number;

void report_event(const event *happened)
{
    if (recorded >= TRACE_END) {
        const event *leaving = &ring[(recorded - TRACE_END) % WHOLE_TRACE];

        if (leaving->landmark) {
            last_landmark = *leaving;
            last_landmark_number = recorded - TRACE_END;
        }
    }
    ring[recorded++ % WHOLE_TRACE] = *happened;
}

void report_landmark(void)
{
    ring[(recorded - 1) % WHOLE_TRACE].landmark = true;
}

static void print_event(uint64_t number, const event *e)
{
    if (number > printed)
        printf("gap\t%" PRIu64 "\n", number - printed);
    printf("event\t%d\t%s\t%s\t%d\t%s\t%s\t%" PRIu64 "\t%" PRIu64 "\t%d\n", e->backend,
           e->at.function, e->at.file, e->at.line, e->operation, e->name ? e->name : "", e->before,
           e->after, e->target);
    printed = number + 1;
}

void report_violation(const char *property, const char *text, site at)
{
    uint64_t from = printed;

    if (recorded - printed > WHOLE_TRACE) {
        from = recorded - TRACE_END;
        if (last_landmark.operation && last_landmark_number >= printed)
            print_event(last_landmark_number, &last_landmark);
    }
    for (uint64_t number = from; number < recorded; number++)
        print_event(number, &ring[number % WHOLE_TRACE]);
    printf("violation\t%s\t%d\t%s\t%s\t%d\t%s\nschedule", property, engine_me(), at.function,
           at.file, at.line, text);
    for (size_t i = 0; i < schedule_length; i++)
        printf("\t%d", schedule[i]);
    printf("\n");
    fflush(stdout);
}

/* It writes by itself, as stdio would litter the backend's stack. */
bool stepper_branch(int number, bool taken)
{
    static bool noted[10000];
    static char line[] = "reached\t0000\n";

    number += taken;
    if (number < (int)sizeof noted && !noted[number]) {
        noted[number] = true;
        for (int at = 11; at >= 8; at--, number /= 10)
            line[at] = (char)('0' + number % 10);
        if (write(STDERR_FILENO, line, sizeof line - 1) < 0)
            report_end("output");
    }
    return taken;
}

void engine_measure(const char *name, int value)
{
    printf("measure\t%s\t%d\n", name, value);
}

void report_end(const char *how)
{
    printf("end\t%s\t%" PRIu64 "\t%" PRIu64 "\n", how, steps_taken, states_seen);
    fflush(stdout);
    _exit(0);
}

void *checked_alloc(size_t size)
{
    void *memory = calloc(1, size);

    if (!memory)
        report_end("memory");
    return memory;
}
