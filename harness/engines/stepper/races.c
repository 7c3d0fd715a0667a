/*
 * Finds data races by happens-before.
 *
 * A kind of access is one backend's read or write of one run of bytes. Two kinds conflict if they
 * overlap, are different backends', one writes and one is plain. Only a kind that is known to
 * conflict with another is watched: its latest access is then a fact in views.c. An access races
 * if its backend does not know every fact that it conflicts with.
 */
#include "stepper.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KIND_SLOTS (1 << 17)
#define MOST_KINDS (KIND_SLOTS / 2)
#define MOST_RACES 16

typedef struct watch {
    int fact;
    const site *at;    /* of the latest access */
    const char *stack; /* when tracing */
    uint64_t conflicts[MOST_FACT_WORDS];
    uint64_t covers[MOST_FACT_WORDS]; /* whatever would race with these races with this too */
} watch;

typedef struct kind {
    const char *address;
    size_t size;
    const char *function; /* for a field that races, so that one race cannot hide another */
    int backend;
    bool writes, plain;
    bool overwrites; /* a location, as of this pass */
    uint64_t pass;
    watch *watched;
} kind;

static kind kinds[MOST_KINDS], *kind_slots[KIND_SLOTS], *kind_of_fact[64 * MOST_FACT_WORDS];
static int kind_count;

static bool share_bytes(const kind *one, const kind *other)
{
    return one->address < other->address + other->size && other->address < one->address + one->size;
}

static void add_fact(uint64_t *facts, const kind *it)
{
    facts[it->watched->fact / 64] |= UINT64_C(1) << it->watched->fact % 64;
}

static void note_cover(kind *one, const kind *other)
{
    if (one->writes && one->plain && !one->function && other->address >= one->address &&
        other->address + other->size <= one->address + one->size)
        add_fact(one->watched->covers, other);
}

static void start_watching(kind *it)
{
    if (it->watched)
        return;
    it->watched = checked_alloc(sizeof *it->watched);
    it->watched->fact = views_new_fact(it->backend, !it->writes);
    kind_of_fact[it->watched->fact] = it;
    for (int fact = 0; fact < it->watched->fact; fact++) {
        note_cover(it, kind_of_fact[fact]);
        note_cover(kind_of_fact[fact], it);
    }
}

static void note_conflicts(kind *it)
{
    for (kind *other = kinds; other < it; other++) {
        if (share_bytes(it, other) && it->backend != other->backend &&
            (it->writes || other->writes) && (it->plain || other->plain)) {
            start_watching(it);
            start_watching(other);
            add_fact(it->watched->conflicts, other);
            add_fact(other->watched->conflicts, it);
            views_care_for(it->backend, other->watched->fact);
            views_care_for(other->backend, it->watched->fact);
        }
    }
    machine_moved = true;
    if (!views_hold_every_fact())
        passes_restart();
    if (it->watched)
        passes_spoil();
}

static inline kind *kind_of(const char *address, size_t size, bool writes, bool plain,
                            const char *function)
{
    uint64_t key = (uintptr_t)address * 64 + (uint64_t)running * 4 + writes * 2u + plain;

    for (size_t at = key * UINT64_C(0x9e3779b97f4a7c15) >> 47;; at = (at + 1) % KIND_SLOTS) {
        kind *it = kind_slots[at];

        if (!it) {
            if (kind_count == MOST_KINDS)
                report_end("facts");
            it = kind_slots[at] = &kinds[kind_count++];
            *it = (kind){address, size, function, running, writes, plain, false, 0, NULL};
            note_conflicts(it);
            return it;
        }
        if (it->address == address && it->size == size && it->backend == running &&
            it->writes == writes && it->plain == plain && it->function == function)
            return it;
    }
}

static bool same_code(const site *one, const site *other)
{
    return !strcmp(one->function, other->function) && !strcmp(one->name, other->name);
}

static bool is_new(const site *one, const site *other)
{
    static const site *reported[MOST_RACES][2];
    static int count;

    for (int i = 0; i < count; i++)
        for (int side = 0; side < 2; side++)
            if (same_code(one, reported[i][side]) && same_code(other, reported[i][!side]))
                return false;
    if (count == MOST_RACES)
        report_end("races");
    reported[count][0] = one;
    reported[count++][1] = other;
    return true;
}

static void print_access(const kind *it, const site *at, const char *stack)
{
    printf("access\t%d\t%s\t%s\t%s\t%s\t%d\t%s\n", it->backend, it->writes ? "writes" : "reads",
           at->name, at->function, at->file, at->line, stack ? stack : "");
}

/* From now on a step ends at the field, and its stale values are searched. */
static bool make_visible(const kind *it, const site *at)
{
    if (replaying || !it->plain || at->flags & SITE_RACY)
        return false;
    accesses_flag(at->name, SITE_RACY);
    return true;
}

static __attribute__((noinline)) void race(const kind *earlier, const kind *later, const site *at)
{
    const site *earlier_at = earlier->watched->at;

    if (is_new(earlier_at, at)) {
        print_access(earlier, earlier_at, earlier->watched->stack);
        print_access(later, at, tracing ? accesses_stack() : NULL);
        report_violation("NoDataRace", "", at);
    }
    if (make_visible(earlier, earlier_at) | make_visible(later, at))
        passes_restart();
}

void races_note(const char *address, size_t size, bool writes, bool plain, const site *at)
{
    bool is_visible = !plain || at->flags & SITE_RACY, raced = false;
    kind *it = kind_of(address, size, writes, plain, plain && is_visible ? at->function : NULL);
    watch *own = it->watched;

    if (writes && !is_visible) {
        if (it->pass != passes_begun)
            it->overwrites = views_overlap(address, size), it->pass = passes_begun;
        if (it->overwrites)
            views_overwrite(address, size);
    }
    if (!own)
        return;
    for (int fact = -1; (fact = views_unknown(own->conflicts, writes, fact)) >= 0; raced = true)
        race(kind_of_fact[fact], it, at);
    if (writes && !raced)
        views_retract(own->covers);
    views_assert(own->fact);
    if (own->at != at) {
        undo_note_unhashed(&own->at);
        own->at = at;
    }
    if (tracing) {
        free((void *)own->stack);
        own->stack = accesses_stack();
    }
}
