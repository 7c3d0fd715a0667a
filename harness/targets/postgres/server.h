/*
 * Starts as much of a server as lwlock.c needs for its tranches. Only the scenarios that are about
 * those include this, so that the others can be linked whatever a patch does there.
 */
#include "prelude.h"

#include "process_control.h"
#include "utils/memutils.h"

#define ShmemAlloc new_shared_piece
#include "shmem.h"
#undef ShmemAlloc

bool process_shmem_requests_in_progress;
bool IsPostmasterEnvironment = true;
MemoryContext TopMemoryContext, PostmasterContext;

/* There is no fork, so each process repeats what the postmaster did, in the same shared memory. */
void *ShmemAlloc(Size size)
{
    static void *pieces[8];
    static size_t asked[BACKENDS];
    size_t piece = asked[engine_me()]++;

    ORACLE(Unsupported, piece < lengthof(pieces),
           "the harness has too few pieces of shared memory");
    if (!pieces[piece])
        pieces[piece] = new_shared_piece(size);
    return pieces[piece];
}

/*
 * Private memory is handed out once, from words that start as zero: GenMC refuses a place that is
 * written in two widths. With GARBAGE, for the stepper, a piece that need not be zero is not, and a
 * margin follows each. A piece comes after its size.
 */
#ifdef GARBAGE
enum { PRIVATE_WORDS = 1 << 14, MARGIN_WORDS = 16 };
#else
enum { PRIVATE_WORDS = 512, MARGIN_WORDS = 0, GARBAGE = 0 };
#endif

static struct {
    size_t used;
    uint64 words[PRIVATE_WORDS];
} heaps[BACKENDS];

void *palloc0(Size size)
{
    uint64 *piece = &heaps[engine_me()].words[heaps[engine_me()].used + 1];
    size_t words = (size + sizeof *piece - 1) / sizeof *piece + MARGIN_WORDS;

    ORACLE(NoCrash, size < 1 << 24, "the code asks for a wild amount of private memory");
    heaps[engine_me()].used += 1 + words;
    ORACLE(Unsupported, heaps[engine_me()].used <= PRIVATE_WORDS,
           "the harness has too little memory");
    piece[-1] = size;
    for (size_t at = size; GARBAGE && at < words * sizeof *piece; at++)
        ((char *)piece)[at] = GARBAGE;
    return piece;
}

void *palloc(Size size)
{
    char *piece = palloc0(size);

    for (size_t at = 0; GARBAGE && at < size; at++)
        piece[at] = GARBAGE;
    return piece;
}

static void check_margins(int b)
{
    for (size_t word = 0; GARBAGE && word < heaps[b].used;) {
        size_t size = heaps[b].words[word++];
        size_t words = (size + sizeof(uint64) - 1) / sizeof(uint64) + MARGIN_WORDS;

        for (size_t at = size; at < words * sizeof(uint64); at++)
            ORACLE(NoCrash, ((char *)&heaps[b].words[word])[at] == GARBAGE,
                   "the code writes outside the private memory that it asked for");
        word += words;
    }
}

static void *moved(void *to, const void *from, Size size)
{
    for (size_t word = 0; word * sizeof(uint64) < size; word++)
        ((uint64 *)to)[word] = ((const uint64 *)from)[word];
    return to;
}

/* Whoever still uses the old piece finds garbage there. */
void pfree(void *piece)
{
    for (size_t at = 0; GARBAGE && at < ((uint64 *)piece)[-1]; at++)
        ((char *)piece)[at] = GARBAGE;
}

void *repalloc(void *old, Size size)
{
    check_margins(engine_me());
    void *piece = moved(palloc(size), old, Min(size, ((uint64 *)old)[-1]));

    pfree(old);
    return piece;
}

void *server_fill(void *start, int byte, size_t size)
{
    bool in_words = ((uintptr_t)start | size) % sizeof(uint64) == 0;

    for (size_t at = 0; at < size; at += in_words ? sizeof(uint64) : 1) {
        if (in_words)
            *(uint64 *)((char *)start + at) = (uint8)byte * (UINT64_MAX / UINT8_MAX);
        else
            ((char *)start)[at] = (char)byte;
    }
    return start;
}

void *repalloc0(void *old, Size old_size, Size size)
{
    ORACLE(NoCrash, old_size <= size, "repalloc0 is asked to shrink a piece");
    char *piece = repalloc(old, size);

    server_fill(piece + old_size, 0, size - old_size);
    return piece;
}

void *MemoryContextAlloc(MemoryContext context, Size size)
{
    (void)context;
    return palloc(size);
}

void *MemoryContextAllocZero(MemoryContext context, Size size)
{
    (void)context;
    return palloc0(size);
}

#ifdef TREE_HAS_lappend
#include "nodes/pg_list.h"

MemoryContext CurrentMemoryContext;

List *lappend(List *list, void *datum)
{
    if (list == NIL) {
        list = palloc0(sizeof *list);
        list->type = T_List;
        list->max_length = 4;
        list->elements = palloc(list->max_length * sizeof(ListCell));
    } else if (list->length == list->max_length) {
        list->max_length *= 2;
        list->elements = repalloc(list->elements, list->max_length * sizeof(ListCell));
    }
    list->elements[list->length++].ptr_value = datum;
    return list;
}
#endif

/* Most have a letter or two, so that some are the start of others. A few are as long as can be. */
typedef char name_buffer[NAMEDATALEN];

static char *name_of(int number, name_buffer name)
{
    char *end = name, *longest = name + NAMEDATALEN - 1;
    bool is_long = number % 20 == 19;

    do
        *end++ = (char)('a' + number % 16);
    while ((number /= 16));
    while (is_long && end < longest)
        *end++ = '_';
    *end = '\0';
    return name;
}

static int locks_in(int request)
{
    return request % 5 + 1;
}

static void create_locks(int b, bool first)
{
#ifdef TREE_HAS_LWLockCallbacks
    run_shmem_callbacks(AS_BACKEND(b, &LWLockCallbacks), first);
#else
    (void)first;
    AS_BACKEND(b, CreateLWLocks, ());
#endif
}

static void start_server(int requests)
{
    for (int b = 0; b < BACKENDS; b++) {
        name_buffer name;

        engine_act_as(b);
        process_become_postmaster();
        process_shmem_requests_in_progress = true;
        for (int request = 0; request < requests; request++)
            AS_BACKEND(b, RequestNamedLWLockTranche, (name_of(request, name), locks_in(request)));
        process_shmem_requests_in_progress = false;
        create_locks(b, b == 0);
        process_become_backend();
        AS_BACKEND(b, InitLWLockAccess, ());
    }
    engine_act_as(0);
}

/* Up to PostgreSQL 18 each backend keeps its own names. From 19 an id comes with a shared name. */
static int new_tranche(int me, const char *name)
{
#ifdef TREE_HAS_LWLockRegisterTranche
    int tranche = AS_BACKEND(me, LWLockNewTrancheId, ());

    AS_BACKEND(me, LWLockRegisterTranche, (tranche, name));
    return tranche;
#else
    return AS_BACKEND(me, LWLockNewTrancheId, (name));
#endif
}

static bool is_named(int me, int tranche, const char *name)
{
    const char *found = AS_BACKEND(me, GetLWLockIdentifier, (PG_WAIT_LWLOCK, tranche));

    return found && strcmp(found, name) == 0;
}
