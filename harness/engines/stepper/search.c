/*
 * A depth-first search of every schedule, or of those with at most so many preemptions.
 *
 * States are numbered from 1 as they are found. A state's mark is the lowest number that it is
 * known to lead to, where 0 stands for a proper end. A state that leads to nothing lower than
 * itself cannot get to an end: it is a deadlock, or a spin that nobody will release. If there is no
 * such state then every state can get to an end, by induction on the number.
 *
 * With no limit it keeps sleep sets. Once a backend's step has been tried, it is not tried again
 * after other steps that are independent of it, as that leads to the same states. A limit would
 * make that unsound, since the two orders may cost different numbers of preemptions.
 */
#include "stepper.h"

#include <stdio.h>

/* Steps in a row by one backend, each to a new state, after which it is taken to count its laps. */
#define MOST_SPINS_ALONE 24
#define MOST_LOADS_ALONE 300

/* These passes come first, as they are short, learn most of the code, and give short traces. */
#define MOST_FIRST_PREEMPTIONS 2

/* With three backends, long spins in every schedule are too many states. They get their own pass.
 */
#define MOST_PREEMPTIONS_OF_LONG_SPINS 3

#define NO_LIMIT (-1)
#define NOBODY (-1)
#define BIT(b) (UINT32_C(1) << (b))

typedef struct sleep_set {
    uint32_t members;
    footprint steps[BACKENDS < MOST_SEARCHED ? BACKENDS : MOST_SEARCHED];
} sleep_set;

/* How the search came to a state. */
typedef struct arrival {
    int last, preemptions;
    int spins, loads; /* by the last backend, since another moved */
    sleep_set asleep;
} arrival;

static int limit;
static bool met_busy_wait, same_as_last[BACKENDS];

const char *search_wants;
static jmp_buf *way_out; /* of the step or the ending under way */
static bool abandoned_any;

static uint32_t visit(arrival *by);

void search_abandon(void)
{
    if (way_out)
        _longjmp(*way_out, 1);
}

/* Runs a step of b, or with NOBODY the ending. Returns false if that was abandoned. */
static bool attempt(int b, int choice)
{
    static jmp_buf here;

    if (search_wants && _setjmp(here)) {
        way_out = NULL;
        alone = false;
        abandoned_any = true;
        return false;
    }
    way_out = search_wants ? &here : NULL;
    if (b != NOBODY) {
        states_step(b, choice);
    } else {
        if (!machine_all_finished()) {
            run_to_the_end();
            met_busy_wait |= machine_all_finished();
        }
        machine_conclude();
    }
    way_out = NULL;
    return true;
}

static bool are_independent(footprint one, footprint other)
{
    return !(one.writes & (other.reads | other.writes)) && !(other.writes & one.reads);
}

static void notice_counting(const arrival *by)
{
    bool by_loads = by->spins <= MOST_SPINS_ALONE;
    const site *at = waits_last_lap[by_loads];

    if ((!by_loads || by->loads > MOST_LOADS_ALONE) && !waits_counts_in(at->function, by_loads)) {
        waits_count_in(at->function, by_loads);
        passes_restart();
    }
}

static uint32_t visit_after(int b, int choice, const arrival *from, int preemptions,
                            footprint *used, uint32_t *choices)
{
    arrival next = {b, preemptions, 0, 0, from->asleep};
    snapshot *saved = states_save(b);
    uint64_t changes = machine_changes;
    uint32_t reach = UNMARKED;

    if (schedule_length == MOST_STEPS)
        report_end("steps");
    schedule[schedule_length++] = (move){(uint16_t)b, (uint16_t)choice};
    waits_last_lap[true] = NULL;
    backends[b].started = true;
    if (!attempt(b, choice)) {
        waits_cut = true;
        machine_footprint.writes = UINT64_MAX;
    }
    *choices |= machine_choices;
    used->reads |= machine_footprint.reads;
    used->writes |= machine_footprint.writes;
    for (int other = 0; other < BACKENDS; other++)
        if (next.asleep.members & BIT(other) &&
            !are_independent(next.asleep.steps[other], machine_footprint))
            next.asleep.members &= ~BIT(other);
    next.spins = (b == from->last ? from->spins : 0) + backends[b].spun;
    if (b == from->last && machine_changes == changes)
        next.loads = from->loads + (waits_last_lap[true] != NULL);
    if (waits_last_lap[true] || next.spins > MOST_SPINS_ALONE)
        notice_counting(&next);
    if (!waits_in_vain)
        reach = waits_cut ? 0 : visit(&next);
    schedule_length--;
    states_restore(saved);
    return reach;
}

/* Of two backends that do the same, the first may as well start first. */
static bool is_held_back(int b)
{
    return b > 0 && !backends[b - 1].started && machine_can_step(b - 1) && reducing &&
           same_as_last[b];
}

/* Leaving a backend that sleeps, spins or has returned is no preemption. */
static bool is_busy(int b)
{
    return limit != NO_LIMIT && b != NOBODY && machine_can_step(b) && !backends[b].spun;
}

static void explore(uint64_t hash, arrival *by, uint32_t movers)
{
    bool busy = is_busy(by->last);

    /* Fewest switches first: short traces. */
    for (int i = 0; i < BACKENDS; i++) {
        int b = ((by->last == NOBODY ? 0 : by->last) + i) % BACKENDS;
        int left = by->preemptions - (busy && b != by->last);
        uint32_t choices = 1;
        footprint used = {0, 0};

        if (!(movers & BIT(b)) || !machine_can_step(b) || left < 0 || is_held_back(b))
            continue;
        for (int choice = 0; choice < 32 && choices >> choice; choice++) {
            if (choices >> choice & 1) {
                uint32_t reach = visit_after(b, choice, by, left, &used, &choices);
                slot *state = states_find(hash);

                if (reach < state->mark)
                    state->mark = reach;
            }
        }
        if (limit == NO_LIMIT && reducing) {
            by->asleep.members |= BIT(b);
            by->asleep.steps[b] = used;
        }
    }
}

/*
 * For a state from which no end was found. Under a limit, it may be in a loop that waits with no
 * spin delay and could not be preempted, which only a fair run can tell. If backends are left
 * waiting and the scenario accepts that, it is an end too.
 */
static __attribute__((noinline)) void conclude(void)
{
    snapshot *saved = states_save(EVERYONE);

    attempt(NOBODY, 0);
    waits_are_bounded = true;
    states_restore(saved);
}

/* A slot's effort is the most preemptions that it was left with, or else who has not moved from it.
 */
static uint32_t visit(arrival *by)
{
    uint64_t hash = states_hash(is_busy(by->last) ? 1 + (uint64_t)by->last : 0);
    uint32_t asleep = by->asleep.members;
    slot *state = states_find(hash);

    if (state->mark != UNMARKED) {
        uint32_t movers = limit == NO_LIMIT                           ? state->effort & ~asleep
                          : (uint32_t)by->preemptions > state->effort ? UINT32_MAX
                                                                      : 0;

        if (!movers)
            return state->mark;
        by->asleep.members &= state->effort;
        state->effort = limit == NO_LIMIT ? by->asleep.members : (uint32_t)by->preemptions;
        explore(hash, by, movers);
        return states_find(hash)->mark;
    }

    uint32_t number = state->mark = (uint32_t)++states_seen;

    state->effort = limit == NO_LIMIT ? asleep : (uint32_t)by->preemptions;
    passes_check();
    explore(hash, by, ~asleep);
    state = states_find(hash);
    if (state->mark == number && asleep) {
        by->asleep.members = state->effort = 0;
        explore(hash, by, asleep);
        state = states_find(hash);
    }
    if (state->mark == number) {
        conclude();
        state->mark = 0;
    }
    return state->mark;
}

/* A backend's first step only brings it to its first visible operation, so its turn cannot matter.
 */
static void pass(void)
{
    met_busy_wait = false;
    way_out = NULL;
    for (int b = 0; b < BACKENDS; b++) {
        schedule[schedule_length++] = (move){(uint16_t)b, 0};
        states_step(b, 0);
    }
    visit(&(arrival){.last = NOBODY, .preemptions = limit == NO_LIMIT ? 0 : limit});
}

static void ask_about_symmetry(void)
{
    for (int b = 1; b < BACKENDS; b++)
        same_as_last[b] = scenario_same_as_last(b);
}

void search(int preemptions)
{
    if (scenario_same_as_last)
        machine_observe(ask_about_symmetry);
    states_start();
    for (limit = 0; limit <= MOST_FIRST_PREEMPTIONS && limit != preemptions; limit++)
        passes_run(pass);
    limit = preemptions;
    waits_are_brief = BACKENDS > 2 && (limit == NO_LIMIT || limit > MOST_PREEMPTIONS_OF_LONG_SPINS);
    passes_run(pass);
    if (waits_are_brief && waits_any_count()) {
        uint64_t brief_states = states_seen;

        limit = MOST_PREEMPTIONS_OF_LONG_SPINS;
        waits_are_brief = false;
        passes_run(pass);
        states_seen += brief_states;
        printf("bound\tlong-spins\n");
    }
    if (waits_any_count())
        printf("bound\tspins\n");
    if (views_forgot)
        printf("bound\thistory\n");
    if (met_busy_wait)
        printf("bound\tbusy-wait\n");
    if (scenario_same_as_last && reducing)
        printf("bound\tsymmetry\n");
    report_end(abandoned_any ? "others" : "complete");
}
