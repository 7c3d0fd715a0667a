/*
 * The stepper's output: one record to a line, with tabs between fields.
 *
 *   event BACKEND FUNCTION FILE LINE OPERATION NAME BEFORE AFTER TARGET [REMARK...]
 *   restart                                      the events so far are void
 *   gap EVENTS                                   events left out of a long trace
 *   access BACKEND HOW NAME FUNCTION FILE LINE STACK       two come before a violation that is a
 * race violation PROPERTY BACKEND FUNCTION FILE LINE TEXT schedule BACKEND[:CHOICE]... the steps
 * that led to the violation above setting KIND NAME                            what a replay of any
 * later violation must be told bound NAME                                   one that cut the search
 *   measure NAME VALUE                           a figure that the scenario gave
 *   end HOW STEPS STATES                         the last line of every run that was not killed
 *
 * A REMARK is `hoisted`, or else `stale` or `late` with the write that was missed and the cure:
 * BACKEND FILE LINE CURE. Events are printed only when a violation needs them, and a long run keeps
 * only its two ends.
 */
#include "stepper.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WHOLE_TRACE 2000
#define TRACE_END 24

move schedule[MOST_STEPS];
size_t schedule_length;
uint64_t steps_taken, states_seen;
bool tracing;

static event ring[WHOLE_TRACE];
static uint64_t recorded, printed;

/* The latest landmark that has left the ring's end. */
static event last_landmark;
static uint64_t last_landmark_number;

static const char *next_remark;

void report_remark(const char *format, ...)
{
    char text[1024];
    va_list arguments;

    if (!tracing)
        return;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    next_remark = strdup(text);
}

static __attribute__((noinline)) void keep(const event *happened)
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

void report_event(const site *at, const char *operation, uint64_t before, uint64_t after,
                  int target)
{
    if (!backends[running].unbroken || !machine_site->line)
        machine_site = at;
    if (tracing) {
        keep(&(event){running, at, operation, before, after, target, false, next_remark});
        next_remark = NULL;
    }
}

void report_restart(void)
{
    static uint64_t of_setup = UINT64_MAX;

    if (of_setup == UINT64_MAX)
        of_setup = recorded > WHOLE_TRACE / 2 ? 0 : recorded;
    recorded = of_setup;
    printed = 0;
    next_remark = last_landmark.operation = NULL;
    if (tracing)
        printf("restart\n");
}

void report_setting(const char *kind, const char *name)
{
    printf("setting\t%s\t%s\n", kind, name);
}

void report_landmark(void)
{
    ring[(recorded - 1) % WHOLE_TRACE].landmark = true;
}

static void print_event(uint64_t number, const event *e)
{
    if (number > printed)
        printf("gap\t%" PRIu64 "\n", number - printed);
    printf("event\t%d\t%s\t%s\t%d\t%s\t%s\t%" PRIu64 "\t%" PRIu64 "\t%d%s%s\n", e->backend,
           e->at->function, e->at->file, e->at->line, e->operation, e->at->name ? e->at->name : "",
           e->before, e->after, e->target, e->remark ? "\t" : "", e->remark ? e->remark : "");
    printed = number + 1;
}

void report_violation(const char *property, const char *text, const site *at)
{
    uint64_t from = printed;

    if (recorded - printed > WHOLE_TRACE) {
        from = recorded - TRACE_END;
        if (last_landmark.operation && last_landmark_number >= printed)
            print_event(last_landmark_number, &last_landmark);
    }
    for (uint64_t number = from; number < recorded; number++)
        print_event(number, &ring[number % WHOLE_TRACE]);
    printf("violation\t%s\t%d\t%s\t%s\t%d\t%s\nschedule", property, engine_me(), at->function,
           at->file, at->line, text);
    for (size_t i = 0; i < schedule_length; i++)
        printf(schedule[i].choice ? "\t%d:%d" : "\t%d", schedule[i].backend, schedule[i].choice);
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
