/* The port's operations, at which backends switch. */
#include "stepper.h"

#include <string.h>

#define FENCES(order) ((order) & 15)
#define MOST_FAILED_ASSERTS 64

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are copied by their low end");

uint64_t word_at(const void *word, size_t width)
{
    uint64_t value = 0;

    if (width == 4)
        memcpy(&value, word, 4);
    else
        for (size_t i = 0; i < width; i++)
            value |= (uint64_t)((const uint8_t *)word)[i] << 8 * i;
    return value;
}

void set_word(void *word, size_t width, uint64_t value)
{
    if (width == 4)
        memcpy(word, &value, 4);
    else
        for (size_t i = 0; i < width; i++)
            ((uint8_t *)word)[i] = (uint8_t)(value >> 8 * i);
}

uint64_t operation_result(const operation *it, uint64_t old)
{
    const uint64_t v = it->operand, results[] = {old, v, v, old + v, old - v, old & v, old | v, v};

    if (it->op == STEPPER_cas && old != it->expected)
        return old;
    return results[it->op] & UINT64_MAX >> (64 - 8 * it->width);
}

static inline void yield_at(pause_kind kind, const site *at)
{
    if (!backends[running].unbroken)
        machine_pause = (pause_point){kind, at->function};
    machine_yield();
}

/* A long spin is not interleaved with other steps. */
static inline void await(int loads, bool fences)
{
    backend *me = &backends[running];

    if (me->waits.spins_long && !me->sleeping_on)
        return;
    me->loads_next = loads;
    me->fences_next = fences;
    machine_yield();
    me->loads_next = me->fences_next = 0;
}

/* Kept out of line, like the other work here, so that its locals are not part of a state. */
static __attribute__((noinline)) int prepare(const operation *it)
{
    if (it->op == STEPPER_load)
        waits_lap(it->at, true);
    if (!it->plain && it->order)
        waits_compiler_barrier();
    if (FENCES(it->order) == ORDER_FULL)
        views_prepare_fence();
    else if (FENCES(it->order) & ORDER_RELEASE)
        views_fence(FENCES(it->order) == ORDER_RELEASE ? ORDER_RELEASE : ORDER_ACQUIRE_RELEASE);
    return it->op == STEPPER_load && heap_is_shared(it->word, it->width)
               ? 1 + views_location(it->word, it->width)
               : 0;
}

void operation_await(const operation *it)
{
    int loads = prepare(it);

    machine_scrub();
    await(loads, FENCES(it->order) == ORDER_FULL);
}

static uint64_t in_order(const operation *it, uint64_t *left)
{
    uint64_t old = word_at(it->word, it->width);

    *left = operation_result(it, old);
    if (it->op != STEPPER_load) {
        undo_note(it->word, it->width);
        set_word(it->word, it->width, *left);
    }
    return old;
}

static uint64_t perform(const operation *it, uint64_t *left)
{
    if (!CONCURRENT)
        return in_order(it, left);
    if (FENCES(it->order) == ORDER_FULL)
        views_fence(ORDER_FULL);

    uint64_t old = heap_is_shared(it->word, it->width) ? views_apply(it, left) : in_order(it, left);
    if (FENCES(it->order) & ORDER_ACQUIRE)
        views_fence(FENCES(it->order));
    if (*left != old)
        waits_progress();
    return old;
}

__attribute__((noinline)) uint64_t operation_apply(const operation *it)
{
    static const char *const names[] = {"read",      "write",     "exchange", "fetch-add",
                                        "fetch-sub", "fetch-and", "fetch-or", "CAS"};
    uint64_t left, old = perform(it, &left);

    report_event(it->at, names[it->op], old, left, -1);
    machine_changes += left != old;
    if (left != old && backends[running].give_way_after_write) {
        backends[running].give_way_after_write = false;
        backends[running].gave_way = true;
    }
    return old;
}

static __attribute__((noinline)) void check_place(const operation *it)
{
    if (accesses_are_seen() && !heap_is_shared(it->word, it->width))
        accesses_unshared(it->word, it->width, it->op != STEPPER_load, it->at);
}

uint64_t stepper_atomic(stepper_op op, const volatile void *word, unsigned width_and_order,
                        uint64_t operand, uint64_t expected, const site *at)
{
    operation it;
    uint64_t old;

    accesses_settle();
    memset(&it, 0, sizeof it);
    it.op = op, it.order = width_and_order & 0xffff, it.width = width_and_order >> 16;
    it.word = (char *)word, it.operand = operand, it.at = at;
    it.expected = expected & UINT64_MAX >> (64 - 8 * it.width);
    check_place(&it);
    if (backends[running].give_way_before_updates && op > STEPPER_store) {
        backends[running].updates++;
        backends[running].gave_way = true;
    }
    if (CONCURRENT) {
        operation_await(&it);
        old = operation_apply(&it);
    } else {
        /* A load or a store that orders anything counts as one with a fence beside it. */
        if (op == STEPPER_store && it.order)
            machine_yield();
        yield_at(op == STEPPER_load ? BEFORE_READ : ELSEWHERE, at);
        old = operation_apply(&it);
        if (undo_logging)
            machine_scrub();
        yield_at(AFTER_OPERATION, at);
        if (op == STEPPER_load && it.order)
            machine_yield();
    }
    if (undo_logging)
        machine_scrub();
    return old;
}

void operation_own_step(bool before, bool reads, const site *at)
{
    yield_at(!before ? AFTER_OPERATION : reads ? BEFORE_READ : ELSEWHERE, at);
}

void stepper_fence(int order)
{
    accesses_settle();
    if (!CONCURRENT) {
        machine_yield();
        return;
    }
    waits_compiler_barrier();
    if (order == ORDER_FULL) {
        views_prepare_fence();
        machine_scrub();
        await(0, true);
    }
    views_fence(order);
    machine_scrub();
}

/* A loop that waits on a plain field may have no operation at which another backend could run. */
void stepper_spin(bool is_barrier, const site *at)
{
    accesses_settle();
    if (CONCURRENT) {
        if (is_barrier)
            waits_compiler_barrier();
        waits_lap(at, false);
        machine_scrub();
    }
    if (backends[running].spun && !backends[running].waits.spins_long)
        machine_yield();
    backends[running].spun = true;
}

static bool counts_takes;

void engine_count_takes(void)
{
    counts_takes = true;
}

/* A semaphore is a count that a post adds to as a release, and a wait takes from as an acquire. */
static __attribute__((noinline)) void count(lp_semaphore *sem, bool posts, const site *at)
{
    uint64_t left;
    operation it = {
        .op = posts ? STEPPER_fetch_add : STEPPER_fetch_sub,
        .order = ORDER_MODEL(posts ? __ATOMIC_RELEASE : __ATOMIC_ACQUIRE, 0),
        .word = (char *)&sem->posted,
        .width = sizeof sem->posted,
        .operand = posts || !counts_takes,
        .at = at,
    };

    waits_compiler_barrier();
    perform(&it, &left);
    if (!it.operand) {
        undo_note((char *)&sem->taken, sizeof sem->taken);
        sem->taken++;
    }
}

static bool is_empty(const lp_semaphore *sem)
{
    return sem->posted == sem->taken;
}

void stepper_sem_wait(lp_semaphore *sem, const site *at)
{
    accesses_settle();
    if (is_empty(sem)) {
        report_event(at, "sleeps", 0, 0, -1);
        if (alone)
            port_fail(scenario_hang_violates(), "a backend that runs alone has to wait");
    }
    waits_compiler_barrier();
    waits_progress();
    backends[running].sleeping_on = sem;
    machine_yield();
    backends[running].sleeping_on = NULL;
    count(sem, false, at);
    report_event(at, "takes a post", 0, 0, -1);
    machine_scrub();
    if (!CONCURRENT)
        yield_at(AFTER_SLEEP, at);
}

/* Semaphores lie in an array with an element per backend, so the last sleeper found is a hint. */
static int sleeper_on(const lp_semaphore *sem)
{
    static int hint;

    for (int tried = 0; tried < BACKENDS; tried++) {
        int b = (hint + (tried % 2 ? BACKENDS - 1 - tried / 2 : tried / 2)) % BACKENDS;

        if (backends[b].sleeping_on == sem)
            return hint = b;
    }
    return -1;
}

static __attribute__((noinline)) void post(lp_semaphore *sem, const site *at)
{
    int sleeper = sleeper_on(sem);

    if (is_empty(sem))
        machine_woke = sleeper;
    count(sem, true, at);
    report_event(at, "posts", 0, 0, sleeper);
}

void stepper_sem_post(lp_semaphore *sem, const site *at)
{
    accesses_settle();
    waits_compiler_barrier();
    machine_yield();
    post(sem, at);
    machine_scrub();
    if (!CONCURRENT)
        yield_at(AFTER_OPERATION, at);
}

void stepper_note(const char *text, const site *at)
{
    accesses_settle();
    report_event(at, text, 0, 0, -1);
}

void stepper_landmark(const char *text, const site *at)
{
    stepper_note(text, at);
    if (tracing)
        report_landmark();
}

/* Each Assert is reported when it first fails, and the run goes on, as a production build would. */
static __attribute__((noinline)) void report_once(const char *text, const site *at)
{
    static struct failure {
        const char *text;
        const site *at;
    } failed[MOST_FAILED_ASSERTS];
    struct failure *it = failed;

    for (; it < failed + MOST_FAILED_ASSERTS && it->text; it++)
        if (it->at->line == at->line && !strcmp(it->text, text) && !strcmp(it->at->file, at->file))
            return;
    if (it == failed + MOST_FAILED_ASSERTS)
        report_end("asserts");
    *it = (struct failure){text, at};
    report_violation("Assert", text, at);
}

void stepper_assert_failed(const char *text, const site *at)
{
    accesses_settle();
    report_once(text, at);
    machine_scrub();
}

void stepper_fail(const char *property, const char *text, const site *at)
{
    accesses_settle();
    if (search_wants && strcmp(property, search_wants) && strcmp(property, "Unsupported"))
        search_abandon();
    report_violation(property, text, at);
    report_end("violation");
}
