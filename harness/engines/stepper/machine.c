/* The backends as coroutines, and the port operations at which they switch. */
#undef _FORTIFY_SOURCE /* it forbids jumping between stacks */
#define _DEFAULT_SOURCE
#include "stepper.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define STACK_BYTES (128 * 1024)
#define GUARD_BYTES (64 * 1024)
#define PRIVATE_BYTES ((size_t)(private_end - private_start))
#define SITE ((site){function, file, line})

/* What a backend that runs alone, in setup or at the finish, may do before it counts as stuck. */
#define MOST_OPERATIONS_ALONE 1000000

#define MOST_FAILED_ASSERTS 64

backend backends[BACKENDS];
int machine_woke;
uint64_t machine_changes;
volatile sig_atomic_t machine_moved;
site machine_site;
pause_point machine_pause;

static jmp_buf scheduler;
static int running;       /* the backend whose code runs */
static bool alone = true; /* in setup or at the finish, on the scheduler's own stack */
static long operations_alone;
static int loaded; /* whose private data is in place, or -1 */

__attribute__((weak)) const char *scenario_hang_violates(void)
{
    return HANG_VIOLATES;
}

int engine_me(void)
{
    return running;
}

void machine_unload(void)
{
    if (loaded >= 0)
        memcpy(backends[loaded].private_data, private_start, PRIVATE_BYTES);
    loaded = -1;
}

static void become(int b)
{
    running = b;
    if (loaded == b)
        return;
    machine_unload();
    memcpy(private_start, backends[b].private_data, PRIVATE_BYTES);
    loaded = b;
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

__attribute__((noinline)) void stepper_yield(void)
{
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
    backends[running].finished = true;
    stepper_yield();
}

static void backend_main(void)
{
    stepper_yield();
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
    for (int b = 0; b < BACKENDS; b++)
        backends[b].private_data =
            memcpy(checked_alloc(PRIVATE_BYTES + 1), private_start, PRIVATE_BYTES);
    scenario_setup();
    heap_check();
    alone = false;
    for (int b = 0; b < BACKENDS; b++)
        launch(b);
}

static bool is_empty(const lp_semaphore *sem)
{
    return sem->posted == sem->taken;
}

bool machine_can_step(int b)
{
    return !backends[b].finished && !(backends[b].sleeping_on && is_empty(backends[b].sleeping_on));
}

void machine_step(int b)
{
    become(b);
    steps_taken++;
    machine_woke = -1;
    backends[b].gave_way = backends[b].spun = false;
    machine_pause.kind = ELSEWHERE;
    if (!_setjmp(scheduler))
        _longjmp(backends[running].registers, 1);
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
    operations_alone = 0;
    observer();
    heap_check();
    alone = false;
}

void machine_conclude(void)
{
    become(0);
    machine_observe(machine_all_finished() ? scenario_finish : scenario_stuck);
}

static inline void yield_at(pause_kind kind, const char *function)
{
    if (!backends[running].unbroken)
        machine_pause = (pause_point){kind, function};
    stepper_yield();
}

static void record(site at, const char *operation, const char *name, uint64_t before,
                   uint64_t after, int target)
{
    if (!backends[running].unbroken || !machine_site.line)
        machine_site = at;
    if (tracing)
        report_event(&(event){running, at, operation, name, before, after, target, false});
}

/* Kept out of line, like the other work below, so that its locals are not part of a state. */
static __attribute__((noinline)) uint64_t apply(stepper_op op, void *word, size_t width,
                                                uint64_t operand, uint64_t expected,
                                                const char *name, site at)
{
    static const char *const names[] = {"read",      "write",     "exchange", "fetch-add",
                                        "fetch-sub", "fetch-and", "fetch-or", "CAS"};
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are copied by their low end");
    uint64_t old = 0, stored = 0;

    memcpy(&old, word, width);
    const uint64_t results[] = {
        old,           operand,       operand,       old + operand,
        old - operand, old & operand, old | operand, old == expected ? operand : old};
    memcpy(word, &results[op], width);
    memcpy(&stored, word, width);
    record(at, names[op], name, old, stored, -1);
    machine_changes += stored != old;
    if (stored != old && backends[running].give_way_after_write) {
        backends[running].give_way_after_write = false;
        backends[running].gave_way = true;
    }
    return old;
}

uint64_t stepper_atomic(stepper_op op, const volatile void *word, size_t width, uint64_t operand,
                        uint64_t expected, const char *name, STEPPER_SITE_PARAMETERS)
{
    if (backends[running].give_way_before_updates && op != STEPPER_load && op != STEPPER_store) {
        backends[running].updates++;
        backends[running].gave_way = true;
    }
    yield_at(op == STEPPER_load ? BEFORE_READ : ELSEWHERE, function);
    uint64_t old = apply(op, (void *)word, width, operand, expected, name, SITE);
    yield_at(AFTER_OPERATION, function);
    return old;
}

/* A loop that waits on a plain field has no operation at which another backend could run. */
void stepper_spin(void)
{
    if (backends[running].spun)
        stepper_yield();
    backends[running].spun = true;
}

void stepper_sem_wait(lp_semaphore *sem, STEPPER_SITE_PARAMETERS)
{
    if (is_empty(sem)) {
        record(SITE, "sleeps", NULL, 0, 0, -1);
        if (alone)
            port_fail(scenario_hang_violates(), "a backend that runs alone has to wait");
    }
    backends[running].sleeping_on = sem;
    stepper_yield();
    backends[running].sleeping_on = NULL;
    sem->posted--; /* not taken++, which would make states differ by their past */
    record(SITE, "takes a post", NULL, 0, 0, -1);
    yield_at(AFTER_SLEEP, function);
}

/* Semaphores lie in an array with an element per backend, so the last sleeper found is a hint. */
static __attribute__((noinline)) int sleeper_on(const lp_semaphore *sem)
{
    static int hint;

    for (int tried = 0; tried < BACKENDS; tried++) {
        int b = (hint + (tried % 2 ? BACKENDS - 1 - tried / 2 : tried / 2)) % BACKENDS;

        if (backends[b].sleeping_on == sem)
            return hint = b;
    }
    return -1;
}

void stepper_sem_post(lp_semaphore *sem, STEPPER_SITE_PARAMETERS)
{
    stepper_yield();
    int sleeper = sleeper_on(sem);
    if (is_empty(sem))
        machine_woke = sleeper;
    sem->posted++;
    record(SITE, "posts", NULL, 0, 0, sleeper);
    yield_at(AFTER_OPERATION, function);
}

void stepper_note(const char *text, STEPPER_SITE_PARAMETERS)
{
    record(SITE, text, NULL, 0, 0, -1);
}

void stepper_landmark(const char *text, STEPPER_SITE_PARAMETERS)
{
    stepper_note(text, function, file, line);
    if (tracing)
        report_landmark();
}

bool stepper_swap_slips(void)
{
    return running % 2 && (backends[running].slipped = !backends[running].slipped);
}

int engine_choose(int choices)
{
    backends[running].choices = choices;
    stepper_yield();
    int chosen = backends[running].chosen;
    backends[running].choices = backends[running].chosen = 0;
    return chosen;
}

void engine_unbroken(int change)
{
    backends[running].unbroken += change;
}

void engine_give_way(void)
{
    backends[running].gave_way = true;
    stepper_yield();
}

void engine_give_way_after_write(void)
{
    backends[running].give_way_after_write = true;
}

void engine_give_way_before_updates(bool on)
{
    backends[running].give_way_before_updates = on;
}

int engine_updates(int b)
{
    return backends[b].updates;
}

/* Each Assert is reported when it first fails, and the run goes on, as a production build would. */
void stepper_assert_failed(const char *text, STEPPER_SITE_PARAMETERS)
{
    static struct failure {
        const char *text, *file;
        int line;
    } failed[MOST_FAILED_ASSERTS];
    struct failure *it = failed;

    for (; it < failed + MOST_FAILED_ASSERTS && it->text; it++)
        if (it->line == line && !strcmp(it->text, text) && !strcmp(it->file, file))
            return;
    if (it == failed + MOST_FAILED_ASSERTS)
        report_end("asserts");
    *it = (struct failure){text, file, line};
    report_violation("Assert", text, SITE);
}

void stepper_fail(const char *property, const char *text, STEPPER_SITE_PARAMETERS)
{
    report_violation(property, text, SITE);
    report_end("violation");
}
