/*
 * Weak memory, by views. docs/stepper.md explains the model.
 *
 * A location is a word that visible operations use. It keeps its stores in order, numbered by age:
 * 0 is the latest, whose value is in memory itself. A view is a set of bits, each for something
 * that its owner knows, so two views are joined by OR. It has a byte for each location, in which
 * bit i means "the store of age i has been made": a view with the low k bits clear may still read
 * age k. After those bytes it has a bit for each fact, that an access was made: races.c uses them.
 * A bit that nobody can miss any more is dropped from every view, so equal states have equal bytes.
 *
 * All is kept in one array of rows: the bits in use, the full barriers' view, four views for each
 * backend, and then the stores, by location and age. Each store has the view that it carries.
 *
 * Full barriers take effect in the order in which they run, through their one view, for as long as
 * no other order could matter. After that order.c decides, as it does for seq_cst accesses.
 */
#include "views.h"

#include <string.h>

#define MOST_AGE 8
#define MOST_VIEW_WORDS (MOST_LOCATION_WORDS + MOST_FACT_WORDS)
#define MOST_ROW_WORDS (MOST_VIEW_WORDS + SETS * MOST_LOCATION_WORDS)

/* Who made a store. Only a trace needs this. */
typedef struct origin {
    const site *at;
    int backend;
    uint64_t serial;
} origin;

static struct location {
    const char *word;
    size_t width;
    bool has_stores;   /* that are not updates */
    bool is_reordered; /* a store has been put before another */
} locations[MOST_LOCATIONS];

bool memory_is_weak = true, reducing = true, views_forgot;

static int location_count, fact_count;
static int set_count,
    carried_words; /* order.c's sets in a row; a view with those that it carries */

uint64_t *view_rows;
size_t row_words;
int location_words, view_words;

/* By backend: the locations whose old stores it has a use for, and the facts that it is tested on.
 */
static uint64_t wanted_stores[SEARCHED][MOST_LOCATION_WORDS],
    wanted_facts[SEARCHED][MOST_FACT_WORDS];
static uint64_t own_reads[SEARCHED][MOST_FACT_WORDS];

/* For a trace: by reader and writer, the serial of the last store that was read. */
static uint64_t heard[SEARCHED][SEARCHED], serial;

/* How many ones, in a byte whose ones are its lowest bits. */
static inline int ones(unsigned byte)
{
    return __builtin_ctz(~byte);
}

static inline int oldest_age(int location)
{
    return ones(BYTE(IN_USE_VIEW, location));
}

static inline int age_in(const uint64_t *view, int location)
{
    return ones(BYTE(IN_USE_VIEW, location) & ~BYTE(view, location));
}

static int first_row(int location)
{
    int number = FIRST_STORE + location;

    for (int earlier = 0; earlier < location; earlier++)
        number += oldest_age(earlier);
    return number;
}

void views_restart(void)
{
    static size_t most_rows = FIRST_STORE + MOST_LOCATIONS * (MOST_AGE + 1) + 1;

    if (!view_rows)
        view_rows = checked_alloc(most_rows * (sizeof(row) + MOST_ROW_WORDS * sizeof *view_rows));
    location_words = (location_count + 7) / 8;
    view_words = location_words + fact_count / 64 + 1;
    order_restart();
    set_count = order_is_kept ? SETS : 0;
    carried_words = view_words + (order_is_kept ? CARRIED_SETS * location_words : 0);
    row_words = sizeof(row) / sizeof *view_rows + (size_t)(view_words + set_count * location_words);
    memset(view_rows, 0, (size_t)(FIRST_STORE + location_count) * row_words * sizeof *view_rows);
    memset(heard, 0, sizeof heard);
    views_forgot = false;
}

int views_row_count(void)
{
    return first_row(location_count);
}

uint64_t *views_memory(size_t *count)
{
    *count = view_rows ? (size_t)first_row(location_count) * row_words : 0;
    return view_rows;
}

static bool overlaps(int location, const char *address, size_t size)
{
    const struct location *it = &locations[location];

    return address < it->word + it->width && it->word < address + size;
}

bool views_overlap(const char *address, size_t size)
{
    for (int location = 0; location < location_count; location++)
        if (overlaps(location, address, size))
            return true;
    return false;
}

int views_location(const char *word, size_t width)
{
    for (int location = 0; location < location_count; location++)
        if (locations[location].word == word && locations[location].width == width)
            return location;
    if (views_overlap(word, width))
        report_end("widths");
    if (location_count == MOST_LOCATIONS)
        report_end("locations");
    locations[location_count++] = (struct location){.word = word, .width = width};
    passes_restart();
}

/* Keeps the stores up to this age. */
static void shorten(int location, int age)
{
    int oldest = oldest_age(location), first = first_row(location), end = first_row(location_count);
    int dropped = oldest - age, kept = first + age + 1;

    memmove(row_at(kept), row_at(kept + dropped),
            (size_t)(end - kept - dropped) * row_words * sizeof *view_rows);
    for (int number = 0; number < end - dropped; number++) {
        BYTE(row_at(number)->view, location) &= (1 << age) - 1;
        for (int set = 0; set < set_count; set++)
            BYTE(set_in(row_at(number), set), location) &= (1 << age) - 1;
    }
}

void views_overwrite(const char *address, size_t size)
{
    for (int location = 0; location < location_count; location++) {
        if (overlaps(location, address, size)) {
            shorten(location, 0);
            memset(row_at(first_row(location)), 0, row_words * sizeof *view_rows);
            machine_footprint.writes |= FOOTPRINT_OF(location);
        }
    }
}

/* Whoever knows of a younger store knows of the new one. */
static inline void insert_bit(uint8_t *byte, int age)
{
    unsigned younger = (1u << age) - 1, knows_younger = *byte & younger ? 1u << age : 0;

    *byte = (uint8_t)((*byte & younger) | (*byte & ~younger) << 1 | knows_younger);
}

/* Makes room for a store directly after the one that now has this age. */
static row *insert(int location, int age)
{
    if (oldest_age(location) == MOST_AGE) {
        shorten(location, MOST_AGE - 1);
        age -= age == MOST_AGE;
    }

    int first = first_row(location), end = first_row(location_count);
    unsigned in_use = BYTE(IN_USE_VIEW, location);

    if (age == 0)
        row_at(first)->value = word_at(locations[location].word, locations[location].width);
    memmove(row_at(first + age + 1), row_at(first + age),
            (size_t)(end - first - age) * row_words * sizeof *view_rows);
    for (int number = FENCED; number <= end; number++) {
        insert_bit(&BYTE(row_at(number)->view, location), age);
        for (int set = 0; set < set_count; set++)
            insert_bit(&BYTE(set_in(row_at(number), set), location), age);
    }
    BYTE(IN_USE_VIEW, location) = (uint8_t)(in_use << 1 | 1);
    return memset(row_at(first + age), 0, row_words * sizeof *view_rows);
}

static void catch_up(int b)
{
    for (int kind = CURRENT; kind < VIEWS; kind++)
        join(view_of(b, kind), FENCED_VIEW, location_words);
}

/* The barriers' view has no facts: that two barriers came in some order makes nothing safe. */
static void take_turn(void)
{
    if (!order_is_kept || tracing)
        join(FENCED_VIEW, view_of(running, CURRENT), location_words);
    if (!order_is_kept) {
        catch_up(running);
        machine_footprint.writes |= FOOTPRINT_OF_FENCES;
    }
}

static void fence(int order, bool takes_turn)
{
    uint64_t *current = view_of(running, CURRENT), *released = view_of(running, RELEASED);

    if (order & ORDER_ACQUIRE)
        join(view_of(running, LOADING), view_of(running, ACQUIRED), carried_words);
    if (order & ORDER_ACQUIRE && order != STEPPER_LOADS_ONLY)
        join(current, view_of(running, ACQUIRED), carried_words);
    order_fence(order);
    if (takes_turn)
        take_turn();
    if (order == STEPPER_STORES_ONLY) {
        join(released, current, location_words);
        for (int i = location_words; i < view_words; i++)
            released[i] |= current[i] & ~own_reads[running][i - location_words];
        join(released + view_words, current + view_words, carried_words - view_words);
    } else if (order & ORDER_RELEASE) {
        join(released, current, carried_words);
    }
}

void views_prepare_fence(void)
{
    fence(ORDER_FULL, false);
}

void views_fence(int order)
{
    fence(order, order == ORDER_FULL);
}

static void observe(int location, int age)
{
    for (int kind = CURRENT; kind < RELEASED; kind++)
        learn_of(view_of(running, kind), location, age);
}

static uint64_t value_of(int location, int first, int age)
{
    return age ? row_at(first + age)->value
               : word_at(locations[location].word, locations[location].width);
}

static void want_stores(const operation *it, int location)
{
    struct location *place = &locations[location];
    bool may_only_read = it->op == STEPPER_load || it->op == STEPPER_cas;

    if (it->op == STEPPER_store && !place->has_stores) {
        place->has_stores = true;
        passes_spoil();
    }
    if ((may_only_read || place->has_stores) && !BYTE(wanted_stores[running], location)) {
        BYTE(wanted_stores[running], location) = 0xff;
        passes_spoil();
    }
}

/* The age of the store that it reads, or that it comes directly after. */
static int choose_age(const operation *it, int location, int first)
{
    int oldest = age_in(view_of(running, it->op == STEPPER_store ? CURRENT : LOADING), location);
    const uint64_t *ordered = order_approach(it, location);

    if (backends[running].waits.spins_long)
        return 0;
    /* Whoever could have used a store that insert dropped is left with the oldest that is kept. */
    views_forgot |= oldest == MOST_AGE && (it->op == STEPPER_load || it->op == STEPPER_cas ||
                                           locations[location].has_stores);
    for (int age = 1; age <= oldest; age++) {
        bool fails = it->op == STEPPER_cas && value_of(location, first, age) != it->expected;
        int model = it->order >> (fails ? 8 : 4) & 7;

        if (model == __ATOMIC_SEQ_CST && ordered && age > age_in(ordered, location))
            continue;
        if (it->op == STEPPER_load || fails || !row_at(first + age - 1)->is_update)
            machine_choices |= 1u << age;
    }
    if (!(machine_choices >> machine_chosen & 1))
        report_end("diverged");

    int age = machine_chosen;
    machine_chosen = 0;
    return age;
}

static void explain_miss(int location, int first, int age, bool reads)
{
    const origin *missed = row_at(first + age - 1)->origin;
    const char *cure = reads ? "a full barrier after that write and another before this read"
                             : "a full barrier after that write and another before this one";

    if (age_in(view_of(running, ACQUIRED), location) < age)
        cure = reads ? "a read barrier before this read" : "a full barrier before this write";
    else if (heard[running][missed->backend] > missed->serial)
        cure = reads ? "a write barrier after that write, with a read barrier before this read,"
                     : "a write barrier after that write, with a full barrier before this one,";
    else if (age_in(FENCED_VIEW, location) < age)
        cure = reads ? "a full barrier before this read" : "a full barrier before this write";
    report_remark("%s\t%d\t%s\t%d\t%s", reads ? "stale" : "late", missed->backend, missed->at->file,
                  missed->at->line, cure);
}

static void read_from(const row *store, int location, int age, int model)
{
    order_note_read(running, location, age);
    for (int kind = acquires(model) ? CURRENT : ACQUIRED; kind < RELEASED; kind++)
        join(view_of(running, kind), store->view, carried_words);
    observe(location, age);
    if (store->origin && heard[running][store->origin->backend] < store->origin->serial)
        heard[running][store->origin->backend] = store->origin->serial;
}

/* An update that changes neither the value nor what a reader would learn is only a read. */
static bool adds_to(const row *store, const uint64_t *carried, int location)
{
    uint64_t own_byte = UINT64_C(0xff) << location % 8 * 8;

    for (int i = 0; i < carried_words; i++)
        if (carried[i] & ~store->view[i] & ~(i == location / 8 ? own_byte : 0))
            return true;
    return false;
}

static void write_after(const operation *it, int location, int age, uint64_t value, int model)
{
    if (age && !locations[location].is_reordered) {
        locations[location].is_reordered = true;
        passes_spoil();
    }

    row *store = insert(location, age);
    age -= age == MOST_AGE;
    store->is_update = it->op != STEPPER_store;
    store->is_seq_cst = model == __ATOMIC_SEQ_CST;
    observe(location, age);
    join(store->view, view_of(running, model >= __ATOMIC_RELEASE ? CURRENT : RELEASED),
         carried_words);
    if (store->is_update)
        join(store->view, (uint64_t *)store->view + row_words, carried_words);
    learn_of(store->view, location, age);
    order_access(store, location, age, true, model);
    if (age) {
        store->value = value;
    } else {
        undo_note(it->word, it->width);
        set_word(it->word, it->width, value);
    }
    if (tracing) {
        origin *made = checked_alloc(sizeof *made);

        *made = (origin){it->at, running, ++serial};
        store->origin = made;
    }
    machine_footprint.writes |= FOOTPRINT_OF(location);
}

uint64_t views_apply(const operation *it, uint64_t *left)
{
    int location = views_location(it->word, it->width), first = first_row(location);
    int model = it->order >> 4 & 7, failure = it->order >> 8 & 7;

    want_stores(it, location);

    int age = choose_age(it, location, first);
    uint64_t old = value_of(location, first, age);
    bool fails = it->op == STEPPER_cas && old != it->expected;
    bool writes = it->op != STEPPER_load && !fails;
    row *before = row_at(first + age);

    model = fails ? failure : model;
    if (age && tracing)
        explain_miss(location, first, age, it->op != STEPPER_store);
    if (it->op != STEPPER_store)
        read_from(before, location, age, model);
    order_check(it, location, writes, model);
    races_note(it->word, it->width, writes, it->plain && !(it->at->flags & SITE_DECLARED), it->at);
    *left = operation_result(it, old);
    machine_footprint.reads |= FOOTPRINT_OF(location);
    if (writes && (it->op == STEPPER_store || *left != old || model == __ATOMIC_SEQ_CST ||
                   adds_to(before, view_of(running, model >= __ATOMIC_RELEASE ? CURRENT : RELEASED),
                           location)))
        write_after(it, location, age, *left, model);
    else
        order_access(before, location, age, false, model);
    return old;
}

int views_new_fact(int b, bool is_read)
{
    int fact = fact_count++;

    if (fact_count == 64 * MOST_FACT_WORDS)
        report_end("facts");
    if (is_read)
        own_reads[b][fact / 64] |= UINT64_C(1) << fact % 64;
    return fact;
}

bool views_hold_every_fact(void)
{
    return fact_count <= 64 * (view_words - location_words);
}

void views_care_for(int b, int fact)
{
    wanted_facts[b][fact / 64] |= UINT64_C(1) << fact % 64;
}

void views_assert(int fact)
{
    int word = location_words + fact / 64;
    uint64_t bit = UINT64_C(1) << fact % 64;

    if (IN_USE_VIEW[word] & bit)
        for (int number = first_row(location_count); number-- > FIRST_BACKEND;)
            row_at(number)->view[word] &= ~bit;
    IN_USE_VIEW[word] |= bit;
    for (int kind = CURRENT; kind < RELEASED; kind++)
        view_of(running, kind)[word] |= bit;
}

void views_retract(const uint64_t *facts)
{
    for (int word = location_words; word < view_words; word++) {
        uint64_t bits = IN_USE_VIEW[word] & facts[word - location_words];

        for (int number = bits ? first_row(location_count) : 0; number--;)
            row_at(number)->view[word] &= ~bits;
    }
}

int views_unknown(const uint64_t *facts, bool for_a_write, int after)
{
    const uint64_t *known = view_of(running, for_a_write ? CURRENT : LOADING);

    for (int word = location_words; word < view_words; word++) {
        uint64_t bits = facts[word - location_words] & IN_USE_VIEW[word] & ~known[word];

        for (; bits; bits &= bits - 1) {
            int fact = 64 * (word - location_words) + __builtin_ctzll(bits);

            if (fact > after)
                return fact;
        }
    }
    return -1;
}

/* Whoever posts it will know at least what every backend that can run knows now. */
static void foresee_post(int sleeper)
{
    for (int i = 0; i < view_words; i++) {
        uint64_t common = IN_USE_VIEW[i];

        for (int b = 0; b < BACKENDS; b++)
            if (machine_can_step(b))
                common &= view_of(b, CURRENT)[i];
        for (int kind = CURRENT; kind < RELEASED; kind++)
            view_of(sleeper, kind)[i] |= common;
    }
}

/*
 * Gives a backend now what it is sure to learn as its next step starts. And one that was left
 * waiting to load may as well read the latest store: for an older one, it could have gone sooner.
 */
static void foresee(int b, bool went_last)
{
    int loads = backends[b].loads_next - 1;

    if (backends[b].fences_next && !order_is_kept) {
        catch_up(b);
    } else if (!machine_can_step(b)) {
        foresee_post(b);
    } else if (loads >= 0 && !went_last && !locations[loads].is_reordered) {
        order_note_read(b, loads, 0);
        for (int kind = CURRENT; kind < RELEASED; kind++)
            learn_of(view_of(b, kind), loads, 0);
    }
}

void views_tidy(int last)
{
    uint64_t missed[MOST_VIEW_WORDS];

    memset(missed, 0, (size_t)view_words * sizeof *missed);
    if (backends[last].loads_next)
        machine_footprint.reads |= FOOTPRINT_OF(backends[last].loads_next - 1);
    if (backends[last].finished)
        memset(row_at(FIRST_BACKEND + VIEWS * last), 0, VIEWS * row_words * sizeof *view_rows);
    for (int b = 0; b < SEARCHED; b++) {
        if (backends[b].finished)
            continue;
        if (reducing)
            foresee(b, b == last);

        const uint64_t *known = view_of(b, CURRENT);
        for (int i = 0; memory_is_weak && i < location_words; i++)
            missed[i] |= ~known[i] & (replaying ? UINT64_MAX : wanted_stores[b][i]);
        for (int i = location_words; i < view_words; i++)
            missed[i] |= ~known[i] & wanted_facts[b][i - location_words];
    }
    for (int location = 0; location < location_count; location++)
        if (BYTE(IN_USE_VIEW, location) & ~BYTE(missed, location))
            shorten(location, ones(BYTE(IN_USE_VIEW, location) & BYTE(missed, location)));
    for (int i = location_words; i < view_words; i++)
        missed[i] = ~missed[i];
    views_retract(missed + location_words);

    /* Nothing can be put before a location's oldest store, so how that was made is of no use. */
    for (int location = 0, number = FIRST_STORE; location < location_count; location++, number++) {
        number += oldest_age(location);
        row_at(number)->is_update = false;
    }
}
