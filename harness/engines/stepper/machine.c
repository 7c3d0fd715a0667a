/* The backends as coroutines. */
#include "stepper.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define STACK_BYTES (128 * 1024)
#define GUARD_BYTES (64 * 1024)
#define LINE_BYTES 64

/* What a backend that runs alone, in setup or at the finish, may do before it counts as stuck. */
#define MOST_OPERATIONS_ALONE 1000000

const site nowhere = {"", "", NULL, 0, 0};

backend backends[BACKENDS];
int running;
bool alone = true, searching;
int machine_chosen, machine_woke;
uint32_t machine_choices;
footprint machine_footprint;
uint64_t machine_changes;
volatile sig_atomic_t machine_moved;
const site *machine_site = &nowhere;
pause_point machine_pause;

static jmp_buf scheduler;
static char *scheduler_stack_top;
static long operations_alone;
static int loaded; /* whose private data is in place, or -1 */

/* The lines of private data that anyone has written. Only these are switched. */
static size_t *private_lines, private_line_count;
static bool *is_private_line;

__attribute__((weak)) const char *scenario_hang_violates(void)
{
    return HANG_VIOLATES;
}

int engine_me(void)
{
    return running;
}

bool stepper_is_searching(void)
{
    return searching;
}

void machine_privatize(const char *address, size_t size)
{
    size_t offset = (size_t)(address - private_start);

    for (size_t line = offset / LINE_BYTES; line * LINE_BYTES < offset + size; line++) {
        if (!is_private_line[line])
            private_lines[private_line_count++] = line * LINE_BYTES;
        is_private_line[line] = true;
    }
}

static void copy_private(char *to, const char *from)
{
    if (private_line_count * LINE_BYTES == PRIVATE_BYTES)
        memcpy(to, from, PRIVATE_BYTES);
    else
        for (size_t i = 0; i < private_line_count; i++)
            memcpy(to + private_lines[i], from + private_lines[i], LINE_BYTES);
}

uint64_t machine_unseen_private_writes(void)
{
    uint64_t sum = 0;

    for (size_t line = 0; line < PRIVATE_BYTES / LINE_BYTES; line++) {
        size_t at = line * LINE_BYTES;

        sum += !is_private_line[line] &&
               memcmp(private_start + at, backends[0].private_data + at, LINE_BYTES);
    }
    return sum;
}

void machine_unload(void)
{
    accesses_settle();
    if (loaded >= 0)
        copy_private(backends[loaded].private_data, private_start);
    loaded = -1;
}

static void become(int b)
{
    if (loaded != b) {
        machine_unload();
        copy_private(private_start, backends[b].private_data);
    }
    loaded = running = b;
}

void engine_act_as(int b)
{
    if (alone) {
        operations_alone = 0;
        become(b);
    }
}

/* Its frame lies just below its caller's, and so below all that the caller has on the stack. */
static __attribute__((noinline)) char *below_caller(void)
{
    return __builtin_frame_address(0);
}

bool machine_on_own_stack(const char *address)
{
    if (alone)
        return address >= below_caller() && address < scheduler_stack_top;
    return (size_t)(backends[running].stack_top - 1 - address) < STACK_BYTES;
}

bool machine_on_any_stack(const char *address)
{
    for (int b = 0; b < BACKENDS; b++)
        if ((size_t)(backends[b].stack_top - 1 - address) < STACK_BYTES)
            return true;
    return false;
}

#if __has_attribute(zero_call_used_regs)
__attribute__((zero_call_used_regs("all-gpr")))
#endif
__attribute__((noinline)) void machine_scrub(void)
{
    typedef uint64_t pair __attribute__((vector_size(16)));
    volatile pair litter[40];

#pragma GCC unroll 40
    for (size_t i = 0; i < sizeof litter / sizeof *litter; i++)
        litter[i] = (pair){0, 0};
}

__attribute__((noinline)) void machine_yield(void)
{
    accesses_settle();
    machine_moved = true;
    if (alone) {
        if (++operations_alone == MOST_OPERATIONS_ALONE)
            port_fail(scenario_hang_violates(), "a backend that runs alone never finishes");
        return;
    }
    if (backends[running].unbroken)
        return;
    backends[running].stack_low = below_caller();
    if (!_setjmp(backends[running].registers))
        _longjmp(scheduler, 1);
}

void engine_exit(void)
{
    accesses_settle();
    backends[running].finished = true;
    machine_yield();
}

static void backend_main(void)
{
    machine_yield();
    scenario_backend(running);
    engine_exit();
}

static void launch(int b)
{
    char *area = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ucontext_t context;

    if (area == MAP_FAILED || mprotect(area, GUARD_BYTES, PROT_NONE) || getcontext(&context))
        report_end("memory");
    context.uc_stack = (stack_t){.ss_sp = area + GUARD_BYTES, .ss_size = STACK_BYTES};
    makecontext(&context, backend_main, 0);
    backends[b].stack_top = area + GUARD_BYTES + STACK_BYTES;
    running = b;
    if (!_setjmp(scheduler))
        setcontext(&context);
}

void machine_start(void)
{
    size_t lines = PRIVATE_BYTES / LINE_BYTES + 1;

    scheduler_stack_top = __builtin_frame_address(0);
    private_lines = checked_alloc(lines * sizeof *private_lines);
    is_private_line = checked_alloc(lines);
    if (!accesses_are_seen())
        machine_privatize(private_start, PRIVATE_BYTES);
    for (int b = 0; b < BACKENDS; b++)
        backends[b].private_data =
            memcpy(checked_alloc(PRIVATE_BYTES + 1), private_start, PRIVATE_BYTES);
    scenario_setup();
    accesses_settle();
    heap_check();
    alone = false;
    for (int b = 0; b < BACKENDS; b++)
        launch(b);
}

bool machine_can_step(int b)
{
    const lp_semaphore *sem = backends[b].sleeping_on;

    return !backends[b].finished && !(sem && word_at(&sem->posted, 4) == sem->taken);
}

void machine_step(int b, int choice)
{
    become(b);
    steps_taken++;
    machine_woke = -1;
    machine_chosen = choice;
    machine_choices = 1;
    machine_footprint = (footprint){0, 0};
    machine_pause.kind = ELSEWHERE;
    waits_in_vain = waits_cut = false;
    backends[b].gave_way = backends[b].spun = false;
    if (!_setjmp(scheduler))
        _longjmp(backends[running].registers, 1);
    if (searching)
        views_tidy(running);
    if (!accesses_are_seen())
        heap_check();
}

bool machine_all_finished(void)
{
    for (int b = 0; b < BACKENDS; b++)
        if (!backends[b].finished)
            return false;
    return true;
}

void machine_observe(void (*observer)(void))
{
    alone = true;
    scheduler_stack_top = __builtin_frame_address(0);
    operations_alone = 0;
    observer();
    accesses_settle();
    heap_check();
    alone = false;
}

void machine_conclude(void)
{
    waits_blame_hoisting();
    become(0);
    machine_observe(machine_all_finished() ? scenario_finish : scenario_stuck);
}

bool stepper_swap_slips(void)
{
    return running % 2 && (backends[running].slipped = !backends[running].slipped);
}

int engine_choose(int choices)
{
    ORACLE(Unsupported, !searching || choices <= 32, "a search takes at most 32 choices");
    backends[running].choices = choices;
    machine_yield();
    backends[running].choices = 0;
    machine_choices = choices < 32 ? (UINT32_C(1) << choices) - 1 : UINT32_MAX;
    return alone ? 0 : machine_chosen;
}

void engine_unbroken(int change)
{
    accesses_settle();
    if (!searching)
        backends[running].unbroken += change;
}

/* A search switches at every visible operation anyway, so there this matters only in a spin. */
void engine_give_way(void)
{
    accesses_settle();
    backends[running].gave_way = !searching;
    if (!searching || backends[running].spun)
        machine_yield();
}

void engine_give_way_after_write(void)
{
    backends[running].give_way_after_write = !searching;
}

void engine_give_way_before_updates(bool on)
{
    backends[running].give_way_before_updates = on;
}

int engine_updates(int b)
{
    return backends[b].updates;
}
