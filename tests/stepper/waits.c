/* Loops that wait, for test_stepper_waits.py. */
#define TWO_SIDES
#include "case.h"

static int plain;
static volatile int shaky;
static _Atomic int flag, tickets;

#define UNTIL(condition, lap)                                                                      \
    while (!(condition))                                                                           \
    lap

static void count_laps(int fatal, bool delays)
{
    for (int laps = 0; !port_load(&flag); laps++) {
        ORACLE(Patient, laps != fatal, "it gave up");
        if (delays)
            port_spin();
    }
}

static void count_then_check(int most)
{
    int laps = 0;

    for (; !port_load(&flag); laps++)
        port_spin();
    ORACLE(Patient, laps < most, "the wait was long");
}

/* To take every second ticket, where one other backend takes the rest, costs 2n - 3 preemptions. */
static bool alternates(int n)
{
    bool always = true;

    for (int i = 0; i < n; i++)
        always &= port_fetch_add(&tickets, 1, ORDER_NONE) == 2 * i;
    return always;
}

static void take_or_free(int me, int n)
{
    if (me == 1)
        alternates(n - 1);
    else
        port_store(&flag, 1);
}

static void fail_if_alternating(int n)
{
    bool did = alternates(n);

    count_laps(-1, true);
    ORACLE(Patient, !did, "the tickets alternate");
}

void scenario_backend(int me)
{
    CASE("long-spin-after-3-preemptions", count_then_check(alternates(3) ? 1000 : INT32_MAX),
         take_or_free(me, 3))
    CASE("short-spin-after-5-preemptions", fail_if_alternating(4), take_or_free(me, 4))
    CASE("plain", UNTIL(plain, ), plain = 1)
    CASE("plain-with-a-pause", UNTIL(plain, port_pause()), plain = 1)
    CASE("plain-with-a-relaxed-load", UNTIL(plain, port_load(&flag)), plain = 1)
    CASE("compiler-barrier", UNTIL(plain, port_fence(ORDER_NONE)), plain = 1)
    CASE("empty-assembly", UNTIL(plain, __asm__ volatile("" :: : "memory")), plain = 1)
    CASE("read-barrier", UNTIL(plain, port_read_barrier()), plain = 1)
    CASE("spin-delay", UNTIL(plain, port_spin()), plain = 1)
    CASE("volatile", UNTIL(shaky, ), shaky = 1)
    CASE("atomic", UNTIL(port_load(&flag), port_spin()), port_store(&flag, 1))
    CASE("never-freed", UNTIL(port_load(&flag), port_spin()), )
    CASE("counts-spins", count_laps(-1, true), port_store(&flag, 1))
    CASE("counts-loads", count_laps(-1, false), port_store(&flag, 1))
    CASE("counts-and-is-never-freed", count_laps(-1, true), )
    CASE("fails-at-lap-1000", count_laps(1000, true), port_store(&flag, 1))
    CASE("fails-at-load-1000", count_laps(1000, false), port_store(&flag, 1))
    CASE("fails-after-1000-laps", count_then_check(1000), port_store(&flag, 1))
}
