#include "engine.h"

int toy_call(int me);
int ToyTwice(int n);

static int got[BACKENDS];

void scenario_setup(void)
{
}

void scenario_backend(int me)
{
#ifdef TWICE
    ORACLE(Delivers, ToyTwice(me) == 2 * me, "a number was not doubled");
#else
    got[me] = toy_call(me);
    ORACLE(Delivers, got[me] == 7 || got[me] == -1, "the value changed");
#endif
}

void scenario_stuck(void)
{
    ORACLE(Delivers, false, "a backend waits for ever");
}

void scenario_finish(void)
{
#ifdef WITNESS
    ORACLE(Witness, got[1] != 7, "a value was handed over");
#endif
}
