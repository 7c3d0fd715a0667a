/*
 * Tells states apart, and goes back to one.
 *
 * A state is raw memory: the shared data, and each backend's registers, stack and private data.
 * Dead values on a stack can make one state look like two, which costs time and misses nothing.
 * States are remembered by a 64-bit hash, so two can be confused, at odds of about n * n / 2^65.
 */
#include "stepper.h"

#include <stdlib.h>
#include <string.h>

#define TABLE_SLOTS (UINT32_C(1) << 25)
#define PRIVATE_BYTES ((size_t)(private_end - private_start))

static slot *table;
static uint64_t backend_hash[BACKENDS];
static size_t shared_bytes; /* in all regions */

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9fb21c651e98df25);
    hash ^= hash >> 32;
    return hash;
}

/* Most of the memory is zero, so that is skipped and positions are mixed in instead. */
static uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t value;

        memcpy(&value, (const char *)bytes + at, sizeof value);
        if (value)
            hash = mix(mix(hash, at + 1), value);
    }
    return mix(hash, size);
}

static size_t stack_bytes(const backend *who)
{
    return (size_t)(who->stack_top - who->stack_low);
}

/* In whole words, so perhaps with the start of a margin. */
static size_t region_bytes(int i)
{
    return ((size_t)(regions[i].end - regions[i].start) + 7) / 8 * 8;
}

static void rehash(int b)
{
    const backend *who = &backends[b];
    uint64_t hash = mix_bytes(1, who->private_data, PRIVATE_BYTES);

    if (!who->finished)
        hash = mix_bytes(mix_bytes(hash, who, sizeof *who), who->stack_low, stack_bytes(who));
    backend_hash[b] = hash;
}

slot *states_find(uint64_t context)
{
    uint64_t hash = 1;

    for (int i = 0; i < region_count; i++)
        hash = mix_bytes(hash, regions[i].start, region_bytes(i));
    for (int b = 0; b < BACKENDS; b++)
        hash = mix(mix(hash, backend_hash[b]), (uint64_t)b);
    hash = mix(hash, context);
    hash += !hash;

    uint32_t at = (uint32_t)hash % TABLE_SLOTS;
    while (table[at].hash && table[at].hash != hash)
        at = (at + 1) % TABLE_SLOTS;
    if (!table[at].hash) {
        if (states_seen >= TABLE_SLOTS / 4 * 3)
            report_end("states");
        table[at] = (slot){hash, UNMARKED};
    }
    return &table[at];
}

/* All that one backend's step can change. */
struct snapshot {
    backend who;
    uint64_t hash;
    char bytes[];
};

snapshot *states_save(int b)
{
    const backend *who = &backends[b];
    snapshot *saved = malloc(sizeof *saved + shared_bytes + PRIVATE_BYTES + stack_bytes(who));

    if (!saved)
        report_end("memory");
    memcpy(&saved->who, who, sizeof *who);
    saved->hash = backend_hash[b];
    for (size_t i = 0, at = 0; i < (size_t)region_count; at += region_bytes(i++))
        memcpy(saved->bytes + at, regions[i].start, region_bytes(i));
    memcpy(saved->bytes + shared_bytes, who->private_data, PRIVATE_BYTES);
    memcpy(saved->bytes + shared_bytes + PRIVATE_BYTES, who->stack_low, stack_bytes(who));
    return saved;
}

void states_restore(int b, snapshot *saved)
{
    backend *who = &backends[b];

    machine_unload();
    memcpy(who, &saved->who, sizeof *who);
    backend_hash[b] = saved->hash;
    for (size_t i = 0, at = 0; i < (size_t)region_count; at += region_bytes(i++))
        memcpy(regions[i].start, saved->bytes + at, region_bytes(i));
    memcpy(who->private_data, saved->bytes + shared_bytes, PRIVATE_BYTES);
    memcpy(who->stack_low, saved->bytes + shared_bytes + PRIVATE_BYTES, stack_bytes(who));
    free(saved);
}

void states_start(void)
{
    table = checked_alloc(TABLE_SLOTS * sizeof *table);
    regions_are_fixed = true;
    for (int i = 0; i < region_count; i++)
        shared_bytes += region_bytes(i);
    machine_unload();
    for (int b = 0; b < BACKENDS; b++)
        rehash(b);
}

void states_step(int b)
{
    /* Stale bytes below the stack would come back as padding in later frames, and split states. */
    memset(backends[b].stack_low - 1024, 0, 1024);
    machine_step(b);
    machine_unload();
    rehash(b);
}
