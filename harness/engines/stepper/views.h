/* The rows in which views.c keeps memory. order.c has a part in each, and nothing else looks. */
#ifndef VIEWS_H
#define VIEWS_H

#include "stepper.h"

#define MOST_LOCATIONS 256
#define MOST_LOCATION_WORDS (MOST_LOCATIONS / 8)
#define SEARCHED (BACKENDS < MOST_SEARCHED ? BACKENDS : MOST_SEARCHED)

typedef struct row {
    uint64_t value;     /* of a store; order.c has the use of a backend's */
    uint32_t is_update; /* so nothing can come between it and the store before it */
    uint32_t is_seq_cst;
    const struct origin *origin;
    uint64_t view[];
} row;

/* What a backend knows: for its stores; for its loads; after an acquire; as of its last release. */
enum { CURRENT, LOADING, ACQUIRED, RELEASED, VIEWS };
enum { IN_USE, FENCED, FIRST_BACKEND, FIRST_STORE = FIRST_BACKEND + VIEWS * SEARCHED };

/*
 * While order_is_kept, each view is followed by these sets of stores, each with a byte to a
 * location. The first three go wherever the view goes. order.c says what they mean.
 */
enum { AT_BARRIER, AT_ACCESS, AT_NEXT_BARRIER, BEFORE, AFTER, SETS, CARRIED_SETS = BEFORE };

extern uint64_t *view_rows;
extern size_t row_words;
extern int location_words, view_words; /* of a view: the locations' part, and the whole */

static inline row *row_at(int number)
{
    return (row *)(view_rows + (size_t)number * row_words);
}

static inline row *row_of(int b, int kind)
{
    return row_at(FIRST_BACKEND + VIEWS * b + kind);
}

static inline uint64_t *view_of(int b, int kind)
{
    return row_of(b, kind)->view;
}

static inline uint64_t *set_in(row *it, int set)
{
    return it->view + view_words + set * location_words;
}

#define IN_USE_VIEW (row_at(IN_USE)->view)
#define FENCED_VIEW (row_at(FENCED)->view)
#define BYTE(view, location) (((uint8_t *)(view))[location])

static inline void join(uint64_t *view, const uint64_t *other, int count)
{
    for (int i = 0; i < count; i++)
        view[i] |= other[i];
}

static inline void learn_of(uint64_t *view, int location, int age)
{
    BYTE(view, location) |= BYTE(IN_USE_VIEW, location) & 0xff << age;
}

static inline bool acquires(int model)
{
    return model != __ATOMIC_RELAXED && model != __ATOMIC_RELEASE;
}

int views_row_count(void);

/* order.c */

extern bool order_is_kept;

void order_restart(void);
/* Of any strength. It comes after what the fence acquires, and before what it releases. */
void order_fence(int order);
/* Comes before an access. Returns the stores that it cannot miss if it is seq_cst, or NULL. */
const uint64_t *order_approach(const operation *it, int location);
/* `store` is the one that an access made if it `writes`, and else the one that it read. */
void order_access(row *store, int location, int age, bool writes, int model);
/* Comes before a backend learns of a store by reading it. */
void order_note_read(int b, int location, int age);
/* Comes after an access, and starts again with the order kept if it could have mattered. */
void order_check(const operation *it, int location, bool writes, int model);

#endif
