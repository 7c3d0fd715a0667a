/* Barriers that are missing, for test_stepper_traces.py. */
#define TWO_SIDES
#include "case.h"

static _Atomic int payload, ready, other, missed;

static void send(bool fenced)
{
    port_store(&payload, 1); /* the write */
    if (fenced)
        port_write_barrier();
    port_store(&ready, 1);
}

static void receive(bool fenced)
{
    if (!port_load(&ready))
        return;
    if (fenced)
        port_read_barrier();
    ORACLE(Delivered, port_load(&payload), "the payload is old"); /* the read */
}

static void overwrite(void)
{
    if (!port_load(&ready))
        return;
    port_store(&payload, 2);
    ORACLE(Delivered, port_load(&payload) == 2, "the payload came back");
}

static void announce(_Atomic int *own, _Atomic int *theirs)
{
    port_store(own, 1);
    if (!port_load(theirs))
        ORACLE(Delivered, !port_fetch_add(&missed, 1, ORDER_NONE), "each missed the other");
}

/* The store to payload takes its place among the seq_cst accesses after both loads. */
static void send_seq_cst(void)
{
    payload = 1;
    port_store(&ready, 1);
}

void scenario_backend(int me)
{
    CASE("both-barriers", send(true), receive(true))
    CASE("no-read-barrier", send(true), receive(false))
    CASE("no-write-barrier", send(false), receive(true))
    CASE("no-full-barrier", announce(&ready, &other), announce(&other, &ready))
    CASE("late-write", send(true), overwrite())
    CASE("seq-cst", send_seq_cst(), ORACLE(Delivered, !ready || payload, "the payload is old"))
}
