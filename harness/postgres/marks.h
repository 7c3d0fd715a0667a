/*
 * To learn which lines a check runs, the runner puts marks in a copy of the tree's code. A mark
 * prints its number, plus one if its condition is true.
 */
#include "port.h"

#ifdef STEPPER_SITE
#define MARK_TEST(number, condition) stepper_branch(number, !!(condition))
#else
#include <stdio.h>

/* GenMC passes the call to the host, so a mark adds nothing to the memory that it models. */
static inline bool mark_test(int number, bool taken)
{
    printf("reached\t%d\n", number + taken);
    return taken;
}
#define MARK_TEST(number, condition) mark_test(number, !!(condition))
#endif

#define MARK(number) MARK_TEST(number, false)
