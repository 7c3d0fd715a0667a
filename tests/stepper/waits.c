/* Loops that wait, for test_stepper_waits.py. */
#define TWO_SIDES
#include "case.h"

static int plain;
static volatile int shaky;
static _Atomic int flag;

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

void scenario_backend(int me)
{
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
