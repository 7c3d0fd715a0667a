/*
 *   stepper search [PREEMPTIONS]   every schedule, or those within the limit
 *   stepper direct                 the schedule that the scenario directs
 *   stepper replay BACKEND...      these steps, then as direct
 *   stepper tour FILE NODES        every schedule that follows a spec's steps
 *   stepper retrace FILE NODES     one schedule that passes through a counterexample's states
 */
#define _DEFAULT_SOURCE
#include "stepper.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

static void crashed(int signal_number)
{
    report_violation("NoCrash", strsignal(signal_number), (site){"", "", 0});
    report_end("violation");
}

/* Seconds of the process's own user time, so that a busy machine does not set it off. */
#define WATCHDOG_SECONDS 1

static void watch(int signal_number)
{
    (void)signal_number;
    if (!machine_moved) {
        report_violation("NoCrash", "the code loops for a second with no atomic operation",
                         machine_site);
        report_end("violation");
    }
    machine_moved = false;
}

static void start_watchdog(void)
{
    struct sigaction action = {.sa_handler = watch, .sa_flags = SA_ONSTACK | SA_RESTART};
    struct timeval period = {.tv_sec = WATCHDOG_SECONDS};

    machine_moved = true;
    sigaction(SIGVTALRM, &action, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

static void catch_crashes(void)
{
    static char spare_stack[256 * 1024];
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    struct sigaction action = {.sa_handler = crashed, .sa_flags = SA_ONSTACK | SA_RESETHAND};

    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i], &action, NULL);
}

static void replay(int steps, char **numbers)
{
    for (int i = 0; i < steps; i++) {
        int b = atoi(numbers[i]);

        if (b < 0 || b >= BACKENDS || !machine_can_step(b))
            report_end("diverged");
        machine_step(b);
    }
}

int main(int argc, char **argv)
{
    const char *command = argc > 1 ? argv[1] : "";
    bool searching = strcmp(command, "search") == 0, retrace = strcmp(command, "retrace") == 0,
         touring = (retrace || strcmp(command, "tour") == 0) && argc == 4;

    if (!searching && !touring && strcmp(command, "direct") != 0 &&
        strcmp(command, "replay") != 0) {
        fputs(
            "usage: stepper search [PREEMPTIONS] | direct | replay BACKEND... | tour FILE NODES | "
            "retrace FILE NODES\n",
            stderr);
        return 2;
    }
    catch_crashes();
    if (!touring)
        start_watchdog();
    tracing = !searching && !touring;
    machine_start();
    if (touring)
        tour(argv[2], atoi(argv[3]), retrace);
    if (searching)
        search(argc > 2 ? atoi(argv[2]) : -1);
    replay(argc - 2, argv + 2);
    direct();
}
