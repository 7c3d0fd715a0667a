/* Three backends take tickets, and two of them do just the same. For test_stepper_reductions.py. */
#include "case.h"

static _Atomic int next, last;
static char tickets[BACKENDS], seen[BACKENDS];

static void take(int me, int order)
{
    seen[me] = '0' + port_load(&last);
    tickets[me] = '0' + port_fetch_add(&next, 1, order);
    port_store(&last, tickets[me] - '0' + 1);
}

#define PROGRAM_0 take(me, ORDER_FULL);
#define PROGRAM_1 take(me, ORDER_NONE);
#define PROGRAM_2 take(me, ORDER_NONE);
#define PROGRAM_3
#include "programs.h"

void scenario_setup(void)
{
}

/* The two that are alike are given in the order of their tickets. */
void scenario_finish(void)
{
    int first = tickets[1] < tickets[2] ? 1 : 2, second = 3 - first;

    note_outcome((char[]){tickets[0], seen[0], seen[first], seen[second], '0' + last, 0});
}

void scenario_stuck(void)
{
    port_fail("NoHang", "a program with no loop is stuck");
}
