/*
 * Tells states apart, and goes back to one.
 *
 * A state is raw memory: the shared and private data, the views, and each backend's registers and
 * stack. Dead values on a stack can make one state look like two, which costs time and misses
 * nothing. States are remembered by a 64-bit hash, so two can be confused, at odds of about
 * n * n / 2^65.
 */
#include "stepper.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_SLOTS ((size_t)1 << 12)
#define MOST_SLOTS ((size_t)1 << 26)
#define SNAPSHOT_BYTES ((size_t)256 << 20)

/* Going back is checked against the whole of memory this many times, and then once in so many. */
#define AUDITS 2000

static slot *table;
static size_t slots, slots_used;
static uint64_t memory_hash, backend_hash[BACKENDS];

static char *snapshots, *snapshots_end, *after_start;
static snapshot *at_start;

/* All that a step can change and the log does not hold. The views and the backends follow it. */
struct snapshot {
    int first, end; /* the backends */
    size_t position, view_words;
    uint64_t memory_hash, checksum;
    bool audited;
};

static size_t stack_bytes(const backend *who)
{
    return (size_t)(who->stack_top - who->stack_low);
}

static void rehash(int b)
{
    const backend *who = &backends[b];

    backend_hash[b] =
        who->finished ? 0
                      : mix_bytes(mix_bytes(1, who, sizeof *who), who->stack_low, stack_bytes(who));
}

uint64_t states_hash(uint64_t context)
{
    size_t words;
    const uint64_t *views = views_memory(&words);
    uint64_t hash = mix_bytes(mix(1, memory_hash), views, words * sizeof *views);

    for (int b = 0; b < BACKENDS; b++)
        hash = mix(mix(hash, backend_hash[b]), (uint64_t)b);
    hash = mix(hash, context);
    return hash + !hash;
}

static slot *probe(uint64_t hash)
{
    size_t at = hash & (slots - 1);

    while (table[at].hash && table[at].hash != hash)
        at = (at + 1) & (slots - 1);
    return &table[at];
}

static void grow(void)
{
    slot *old = table;

    if (slots == MOST_SLOTS)
        report_end("states");
    table = checked_alloc((slots *= 2) * sizeof *table);
    for (size_t i = 0; i < slots / 2; i++, machine_moved = true)
        if (old[i].hash)
            *probe(old[i].hash) = old[i];
    free(old);
}

slot *states_find(uint64_t hash)
{
    slot *found = probe(hash);

    if (!found->hash) {
        if (++slots_used > slots / 4 * 3)
            grow();
        *(found = probe(hash)) = (slot){hash, UNMARKED, 0};
    }
    return found;
}

void states_forget(void)
{
    free(table);
    table = checked_alloc((slots = LEAST_SLOTS) * sizeof *table);
    states_seen = slots_used = 0;
}

static void *push(const void *bytes, size_t size)
{
    if (size > (size_t)(snapshots + SNAPSHOT_BYTES - snapshots_end))
        report_end("memory");
    snapshots_end += size;
    return memcpy(snapshots_end - size, bytes, size);
}

static const char *pop(const char *from, void *bytes, size_t size)
{
    memcpy(bytes, from, size);
    return from + size;
}

snapshot *states_save(int b)
{
    static uint64_t saves;
    snapshot head = {b == EVERYONE ? 0 : b,
                     b == EVERYONE ? BACKENDS : b + 1,
                     undo_position(),
                     0,
                     memory_hash,
                     0,
                     saves < AUDITS || saves % AUDITS == 0};
    const uint64_t *views = views_memory(&head.view_words);

    saves++;
    if (head.audited)
        head.checksum = undo_checksum();

    snapshot *saved = push(&head, sizeof head);
    if (views)
        push(views, head.view_words * sizeof *views);
    for (b = head.first; b < head.end; b++) {
        push(&backends[b], sizeof backends[b]);
        push(&backend_hash[b], sizeof backend_hash[b]);
        push(backends[b].stack_low, stack_bytes(&backends[b]));
    }
    return saved;
}

void states_restore(snapshot *saved)
{
    const char *from = (const char *)(saved + 1);
    size_t unused;

    machine_unload();
    undo_back_to(saved->position);
    memory_hash = saved->memory_hash;
    if (saved->view_words)
        from = pop(from, views_memory(&unused), saved->view_words * sizeof(uint64_t));
    for (int b = saved->first; b < saved->end; b++) {
        from = pop(from, &backends[b], sizeof backends[b]);
        from = pop(from, &backend_hash[b], sizeof backend_hash[b]);
        from = pop(from, backends[b].stack_low, stack_bytes(&backends[b]));
    }
    snapshots_end = (char *)saved;
    if (saved->audited && saved->checksum != undo_checksum())
        stepper_fail("Unsupported", "memory was written in a way that it did not see", &nowhere);
}

void states_start(void)
{
    snapshots = snapshots_end = checked_alloc(SNAPSHOT_BYTES);
    regions_are_fixed = undo_logging = true;
    machine_unload();
    for (int b = 0; b < BACKENDS; b++)
        rehash(b);
    at_start = states_save(EVERYONE);
    after_start = snapshots_end;
    states_forget();
}

void states_rewind(void)
{
    states_restore(at_start);
    snapshots_end = after_start;
}

void states_step(int b, int choice)
{
    size_t position = undo_position();

    /* Stale bytes below the stack would come back as padding in later frames, and split states. */
    memset(backends[b].stack_low - 1024, 0, 1024);
    machine_step(b, choice);
    machine_unload();
    memory_hash ^= undo_change(position);
    rehash(b);
}
