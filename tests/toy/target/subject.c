#include "prelude.h"

#include "processes.h"

static ToyBox box;

int toy_call(int me)
{
    if (me == 1)
        return AS_BACKEND(me, ToyCollect, (&box));
    AS_BACKEND(me, ToyFill, (&box, 7));
    return 7;
}
