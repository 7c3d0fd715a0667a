/*
 * Loops that wait.
 *
 * A wait that counts its laps is in a new state on each, so a search of it would never end. Its
 * first laps are searched like any other code. Then it spins long, with nobody else moving, so that
 * the code after a long wait is reached. If that gets nowhere, it stays until someone frees it.
 *
 * A compiler may read a plain field once for a whole loop that has no compiler barrier. So when a
 * read comes round again with none between, the search also tries keeping the old value.
 */
#include "stepper.h"

#include <stdio.h>
#include <string.h>

#define SEARCHED_LAPS 2
#define MOST_LONG_SPINS 4
#define LONG_LAPS 1100
#define MOST_COUNTING 16

bool waits_in_vain, waits_cut, waits_are_brief, waits_are_bounded = true;
const site *waits_last_lap[2];

static struct {
    const char *function;
    bool by_loads; /* as it has no spin delay */
} counting[MOST_COUNTING];
static int counting_count;

bool waits_counts_in(const char *function, bool by_loads)
{
    for (int i = 0; i < counting_count; i++)
        if (counting[i].by_loads == by_loads && !strcmp(counting[i].function, function))
            return true;
    return false;
}

void waits_count_in(const char *function, bool by_loads)
{
    if (counting_count == MOST_COUNTING)
        report_end("steps");
    counting[counting_count].function = function;
    counting[counting_count++].by_loads = by_loads;
    report_setting(by_loads ? "counts-loads" : "counts-spins", function);
}

bool waits_any_count(void)
{
    return counting_count > 0;
}

__attribute__((noinline)) void waits_lap(const site *at, bool is_load)
{
    waiting *own = &backends[running].waits;

    waits_last_lap[is_load] = at;
    if (!waits_are_bounded || !waits_counts_in(at->function, is_load))
        return;
    backends[running].spun |= is_load;
    machine_footprint.writes = UINT64_MAX;
    machine_moved = true;
    if (waits_are_brief && own->laps == SEARCHED_LAPS) {
        waits_cut = true;
        machine_yield();
    } else if (!own->spins_long) {
        own->spins_long = ++own->laps > SEARCHED_LAPS;
        waits_cut |= own->laps > SEARCHED_LAPS + MOST_LONG_SPINS;
    } else if (++own->long_laps == LONG_LAPS) {
        own->long_laps = 0;
        waits_in_vain = own->spun_long;
        own->spun_long = true;
        machine_yield();
        machine_footprint.writes = UINT64_MAX;
    }
}

void waits_progress(void)
{
    backends[running].waits.spins_long = false;
    backends[running].waits.long_laps = 0;
}

void waits_compiler_barrier(void)
{
    waiting *own = &backends[running].waits;

    if (own->kept[0].at || own->hoisted) {
        memset(own->kept, 0, sizeof own->kept);
        own->hoisted = NULL;
    }
}

void waits_forget(const void *address)
{
    struct kept_read *kept = backends[running].waits.kept;
    int count = 0;

    for (int i = 0; i < MOST_KEPT_READS; i++)
        if (kept[i].address != address)
            kept[count++] = kept[i];
    memset(kept + count, 0, (size_t)(MOST_KEPT_READS - count) * sizeof *kept);
}

/* Its entry, or else the first that is free, or else NULL. */
static struct kept_read *entry_for(const site *at, const void *address)
{
    struct kept_read *kept = backends[running].waits.kept;

    for (int i = 0; i < MOST_KEPT_READS; i++)
        if (!kept[i].at || (kept[i].at == at && kept[i].address == address))
            return &kept[i];
    return NULL;
}

bool waits_reuse(const site *at, const void *address, uint64_t *value)
{
    waiting *own = &backends[running].waits;
    const struct kept_read *kept = entry_for(at, address);

    if (!kept || !kept->at)
        return false;
    if (!own->hoisted) {
        machine_choices |= 1u << CHOICE_HOISTED;
        if (machine_chosen != CHOICE_HOISTED)
            return false;
        machine_chosen = 0;
        own->hoisted = at;
        report_remark("hoisted");
        report_event(at, "read", kept->value, kept->value, -1);
        if (tracing)
            report_landmark();
    }
    *value = kept->value;
    return true;
}

void waits_keep(const site *at, const void *address, uint64_t value)
{
    struct kept_read *kept = entry_for(at, address);

    if (!kept) {
        waits_forget(backends[running].waits.kept[0].address);
        kept = entry_for(at, address);
    }
    *kept = (struct kept_read){at, address, value};
}

void waits_blame_hoisting(void)
{
    static char text[256];

    for (int b = 0; b < BACKENDS; b++) {
        const site *at = backends[b].waits.hoisted;

        if (at && machine_can_step(b)) {
            snprintf(text, sizeof text,
                     "a loop waits on the plain field %s with no compiler barrier, so a compiler "
                     "may read it once and loop for ever",
                     at->name);
            stepper_fail("WaitsReread", text, at);
        }
    }
}
