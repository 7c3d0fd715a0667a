/*
 *   stepper search [SETTING...]            every schedule, or those within the limit
 *   stepper replay [SETTING...] STEP...    these steps of a search, then as direct
 *   stepper direct [SETTING...] STEP...    these steps, then the schedule that the scenario directs
 *   stepper tour FILE NODES [SETTING...]   every schedule that follows a spec's steps
 *   stepper retrace FILE NODES [SETTING...]   one that passes through a counterexample's states
 *
 * A STEP is BACKEND or BACKEND:CHOICE. A SETTING is one of:
 *
 *   preemptions=N, seconds=N               limits
 *   only=PROPERTY                          a search goes on past a violation of any other
 *   memory=sc                              no read is stale; races are still found
 *   reductions=off                         to test them against the plain search
 *   declared=FIELD, racy=NAME, own-step=FIELD            see SITE_DECLARED and its kin
 *   counts-spins=FUNCTION, counts-loads=FUNCTION         see waits_count_in
 */
#include "stepper.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static void crashed(int signal_number)
{
    report_violation("NoCrash", strsignal(signal_number), &nowhere);
    report_end("violation");
}

/* Seconds of the process's own user time, so that a busy machine does not set it off. */
#define WATCHDOG_SECONDS 1

static void check_for_movement(int signal_number)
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
    struct sigaction action = {.sa_handler = check_for_movement,
                               .sa_flags = SA_ONSTACK | SA_RESTART};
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

static void time_is_up(int signal_number)
{
    (void)signal_number;
    out_of_time = true;
}

static int preemptions = -1;

static bool take_setting(const char *name, const char *value)
{
    if (!strcmp(name, "preemptions")) {
        preemptions = atoi(value);
    } else if (!strcmp(name, "seconds")) {
        signal(SIGALRM, time_is_up);
        alarm((unsigned)atoi(value));
    } else if (!strcmp(name, "only")) {
        search_wants = value;
    } else if (!strcmp(name, "memory")) {
        memory_is_weak = strcmp(value, "sc");
    } else if (!strcmp(name, "reductions")) {
        reducing = strcmp(value, "off");
    } else if (!strcmp(name, "declared")) {
        accesses_flag(value, SITE_DECLARED);
    } else if (!strcmp(name, "racy")) {
        accesses_flag(value, SITE_RACY);
    } else if (!strcmp(name, "own-step")) {
        accesses_flag(value, SITE_OWN_STEP);
    } else if (!strcmp(name, "counts-spins") || !strcmp(name, "counts-loads")) {
        waits_count_in(value, !strcmp(name, "counts-loads"));
    } else {
        return false;
    }
    return true;
}

static int usage(void)
{
    fputs("usage: see the top of harness/engines/stepper/main.c\n", stderr);
    return 2;
}

int main(int argc, char **argv)
{
    const char *command = argc > 1 ? argv[1] : "";
    bool retrace = !strcmp(command, "retrace"), touring = retrace || !strcmp(command, "tour");
    move *moves = checked_alloc((size_t)argc * sizeof *moves);
    int move_count = 0;

    replaying = !strcmp(command, "replay");
    searching = replaying || !strcmp(command, "search");
    tracing = replaying || !strcmp(command, "direct");
    if (touring ? argc < 4 : !searching && !tracing)
        return usage();
    for (int i = touring ? 4 : 2; i < argc; i++) {
        char *equals = strchr(argv[i], '=');
        move *next = &moves[move_count];

        if (equals) {
            *equals = '\0';
            if (!take_setting(argv[i], equals + 1))
                return usage();
        } else if (sscanf(argv[i], "%hu:%hu", &next->backend, &next->choice) > 0) {
            move_count++;
        } else {
            return usage();
        }
    }
    reducing &= !replaying;
    catch_crashes();
    if (!touring)
        start_watchdog();
    ORACLE(Unsupported, !searching || BACKENDS <= MOST_SEARCHED,
           "a search takes at most 16 backends");
    machine_start();
    if (touring)
        tour(argv[2], atoi(argv[3]), retrace);
    if (tracing)
        replay(moves, move_count);
    search(preemptions);
}
