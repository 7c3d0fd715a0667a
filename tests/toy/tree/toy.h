/* A box that one backend fills and another empties. The tests put it in a PostgreSQL tree. */
#ifndef TOY_H
#define TOY_H

#include "port/atomics.h"

#define TOY_NOTHING (-1)
#define TOY_SHARED_LIMIT 8

typedef enum ToyState { TOY_EMPTY, TOY_FULL } ToyState;

typedef struct ToyBox {
    pg_atomic_uint32 toy_state;
    int toy_value;
} ToyBox;

extern void ToyFill(ToyBox *box, int value);
extern int ToyCollect(ToyBox *box);
extern int ToyTwice(int n);
extern int ToySpare(int n);

#endif
