#include "postgres.h"

#include "storage/toy.h"

#define SCALE 2
#define ONLY_SPARE 1

void ToyFill(ToyBox *box, int value)
{
    Assert(value < TOY_SHARED_LIMIT);
    box->toy_value = value * SCALE;
    pg_write_barrier();
    pg_atomic_write_u32(&box->toy_state, TOY_FULL);
}

int ToyCollect(ToyBox *box)
{
    if (box == NULL || pg_atomic_read_u32(&box->toy_state) != TOY_FULL)
        return TOY_NOTHING;
    pg_read_barrier();
#ifdef TOY_DEBUG
    elog(LOG, "collected");
#endif
    return box->toy_value / SCALE;
}

/* Only a directed run, which is not under weak memory, runs this. */
int ToyTwice(int n)
{
    if (n < 0)
        return 0;
    return n + n;
}

/* Nothing runs this. */
int ToySpare(int n)
{
    return n + ONLY_SPARE;
}
