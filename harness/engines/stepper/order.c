/*
 * The one order of all full barriers and seq_cst accesses.
 *
 * It need not be the order in which they run. A seq_cst store may take its place after a later
 * relaxed store has been read, and another backend's barrier may come between the two that stand
 * round an update. All that is asked is that some order fits. So for each such event this keeps the
 * stores that come before it in any order that could, and the event cannot miss those. Nor can an
 * access that a full barrier happens before. Whoever does miss a store comes before it, and so
 * before all that the store is known to come before.
 *
 * The sets in a row (see views.h) are the stores that come before:
 *
 *   AT_BARRIER        the full barriers that happen before the view
 *   AT_ACCESS         the seq_cst accesses that do, with another location's event in between
 *   AT_NEXT_BARRIER   a full barrier, were it made with this view
 *   BEFORE            in a store's row, the store; in a backend's, its last seq_cst access
 *   AFTER             any later store to the location
 *
 * Keeping the order costs states. Most lock code has no seq_cst access, and could not tell its
 * barriers' order from the one in which they run. views.c then takes that one, until order_check
 * sees that it might not do.
 */
#include "views.h"

#include <string.h>

#define NO_LOCATION 0

/* A backend's own. The last is 1 + a location. */
#define OWN_SET set_in(row_of(running, CURRENT), BEFORE)
#define LAST_PLACE (row_of(running, CURRENT)->value)

/* While the order is not kept: the locations that a backend has read and not yet passed on. */
#define NOT_ACQUIRED (row_of(running, ACQUIRED)->value)
#define NOT_RELEASED (row_of(running, RELEASED)->value)
/* And whether the load that it is making reads a store that it did not know of. */
#define HAS_NEWS(b) (row_of(b, LOADING)->value)

bool order_is_kept;

/* The locations used between full barriers, and those acquired from with no full barrier. */
static uint64_t fully_fenced, half_fenced;

void order_restart(void)
{
    order_is_kept |= memory_is_weak && !reducing;
}

static void keep_order_if(bool needed)
{
    if (needed && memory_is_weak) {
        order_is_kept = true;
        passes_restart();
    }
}

static void add_to_own_views(int set, const uint64_t *stores)
{
    for (int kind = CURRENT; kind < RELEASED; kind++)
        join(set_in(row_of(running, kind), set), stores, location_words);
}

/* Happens-before orders two seq_cst accesses if it leaves the location of each. */
static void move_to(uint64_t place)
{
    if (place == NO_LOCATION || place != LAST_PLACE) {
        join(OWN_SET, set_in(row_of(running, CURRENT), AT_ACCESS), location_words);
        add_to_own_views(AT_ACCESS, OWN_SET);
    }
    LAST_PLACE = place;
}

void order_fence(int order)
{
    if (!order_is_kept) {
        if (order & ORDER_ACQUIRE && order != ORDER_FULL) {
            half_fenced |= NOT_ACQUIRED;
            keep_order_if(half_fenced & fully_fenced);
        }
        if (order & ORDER_ACQUIRE && order != STEPPER_LOADS_ONLY)
            NOT_RELEASED |= NOT_ACQUIRED, NOT_ACQUIRED = 0;
        if (order & ORDER_RELEASE)
            NOT_RELEASED = 0;
        return;
    }
    if (order != ORDER_NONE)
        move_to(NO_LOCATION);
    if (order != ORDER_FULL)
        return;
    join(OWN_SET, set_in(row_of(running, CURRENT), AT_NEXT_BARRIER), location_words);
    for (int set = 0; set < CARRIED_SETS; set++)
        add_to_own_views(set, OWN_SET);
    for (int kind = CURRENT; kind < RELEASED; kind++)
        join(view_of(running, kind), OWN_SET, location_words);
}

const uint64_t *order_approach(const operation *it, int location)
{
    bool is_seq_cst =
        (it->order >> 4 & 7) == __ATOMIC_SEQ_CST || it->order >> 8 == __ATOMIC_SEQ_CST;

    if (!order_is_kept) {
        keep_order_if(is_seq_cst);
        return NULL;
    }
    move_to(1 + (uint64_t)location);
    return OWN_SET;
}

/* Whatever the store of this age comes before, these come before too. */
static void put_before(const uint64_t *stores, int location, int age)
{
    for (int number = views_row_count(); number-- > FIRST_BACKEND;) {
        row *it = row_at(number);

        for (int set = 0; set < SETS; set++)
            if (BYTE(set_in(it, set), location) >> age & 1)
                join(set_in(it, set), stores, location_words);
        join(it->view, set_in(it, AT_BARRIER), location_words);
    }
}

void order_access(row *store, int location, int age, bool writes, int model)
{
    uint64_t earlier[MOST_LOCATION_WORDS] = {0};

    if (!order_is_kept)
        return;
    join(earlier, set_in(row_of(running, writes ? CURRENT : LOADING), AT_BARRIER), location_words);
    if (model == __ATOMIC_SEQ_CST)
        join(earlier, OWN_SET, location_words);
    if (writes) {
        join(earlier, set_in((row *)((uint64_t *)store + row_words), AFTER), location_words);
        learn_of(earlier, location, age);
        join(set_in(store, BEFORE), earlier, location_words);
    }
    if (model == __ATOMIC_SEQ_CST) {
        if (store->is_seq_cst)
            join(earlier, set_in(store, BEFORE), location_words);
        join(OWN_SET, earlier, location_words);
    }
    join(set_in(store, AFTER), earlier, location_words);
    add_to_own_views(AT_NEXT_BARRIER, set_in(store, BEFORE));
    if (writes)
        join(set_in(store, AT_NEXT_BARRIER), earlier, location_words);
    if (age)
        put_before(earlier, location, age - 1);
}

static bool is_checking(void)
{
    return !order_is_kept && memory_is_weak && BACKENDS > 2;
}

void order_note_read(int b, int location, int age)
{
    if (is_checking() &&
        (BYTE(IN_USE_VIEW, location) & ~BYTE(view_of(b, CURRENT), location)) >> age)
        HAS_NEWS(b) = true;
}

static bool acquired_unfenced_store(int location)
{
    for (int other = 0; other < 8 * location_words; other++)
        if (other != location &&
            BYTE(view_of(running, ACQUIRED), other) & ~BYTE(FENCED_VIEW, other))
            return true;
    return false;
}

/*
 * It takes three backends to tell the two orders apart, in one of these ways. A backend writes
 * after a read and does not pass on what the read could tell it, so that a barrier has to run after
 * one that does not happen before it. Or it matters that a barrier can come between the two round
 * an operation: the operation acquires a store that no barrier has made known, or some backend
 * acquires from it with less than a full barrier.
 */
void order_check(const operation *it, int location, bool writes, int model)
{
    uint64_t own = FOOTPRINT_OF(location);
    bool learns = HAS_NEWS(running) || it->op > STEPPER_store;

    if (!is_checking())
        return;
    HAS_NEWS(running) = false;
    if (!it->at->name) { /* a semaphore: a post looks at nothing, and a wait tells nothing */
        writes = it->op == STEPPER_fetch_add;
        learns = !writes;
    }
    if ((it->order & 15) == ORDER_FULL) {
        fully_fenced |= own;
        keep_order_if(acquired_unfenced_store(location));
    } else {
        keep_order_if(writes && (NOT_ACQUIRED || (NOT_RELEASED && model < __ATOMIC_RELEASE)));
        if (learns && acquires(model))
            NOT_RELEASED |= own, half_fenced |= own;
        else if (learns)
            NOT_ACQUIRED |= own;
    }
    keep_order_if(half_fenced & fully_fenced);
}
