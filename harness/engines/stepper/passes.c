/*
 * A search learns as it goes which words are shared, which accesses conflict and which fields race.
 * The states that it saw before it learned something lack what that needs, so only a pass that
 * learns nothing counts. What an earlier pass finds is still a real execution.
 */
#include "stepper.h"

/* A spoiled pass goes on for this many states more, as it will often learn other things too. */
#define GRACE 500

bool replaying;
uint64_t passes_begun;
volatile sig_atomic_t out_of_time;

static jmp_buf start_of_pass;
static uint64_t give_up_at; /* a number of states, or 0 if the pass is not spoiled */

void passes_restart(void)
{
    _longjmp(start_of_pass, 1);
}

void passes_spoil(void)
{
    if (replaying)
        passes_restart();
    if (!give_up_at)
        give_up_at = states_seen + states_seen / 4 + GRACE;
}

void passes_check(void)
{
    if (out_of_time)
        report_end("time");
    if (give_up_at && states_seen > give_up_at)
        passes_restart();
}

void passes_run(void (*pass)(void))
{
    _setjmp(start_of_pass);
    do {
        passes_begun++;
        give_up_at = schedule_length = 0;
        alone = false;
        waits_are_bounded = true;
        accesses_restart();
        states_rewind();
        states_forget();
        views_restart();
        report_restart();
        pass();
    } while (give_up_at);
}
