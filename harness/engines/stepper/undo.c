/*
 * The log of writes. Each entry is an aligned word and what it held, so going back costs as much as
 * was written. The hash of memory is the XOR of a hash of each word, which the log keeps current.
 */
#include "stepper.h"

#include <string.h>

#define MOST_ENTRIES ((size_t)1 << 23)
#define RECENT 1024
#define UNHASHED 1 /* in an entry's address */

typedef struct entry {
    uintptr_t address;
    uint64_t old;
} entry;

bool undo_logging;

static entry *entries;
static size_t entry_count, step_start;
static size_t recent[RECENT]; /* where a word was last logged, so that a loop logs it once */

uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9fb21c651e98df25);
    return hash ^ hash >> 32;
}

/* In four lanes, which a processor can work on at once. Part of a word at the end is left out. */
uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size)
{
    uint64_t lanes[4] = {1, 2, 3, 4}, words[4];
    size_t at = 0;

    for (; at + sizeof words <= size; at += sizeof words) {
        memcpy(words, (const char *)bytes + at, sizeof words);
        lanes[0] = mix(lanes[0], words[0]) + 1;
        lanes[1] = mix(lanes[1], words[1]) + 1;
        lanes[2] = mix(lanes[2], words[2]) + 1;
        lanes[3] = mix(lanes[3], words[3]) + 1;
    }
    for (; at + sizeof *words <= size; at += sizeof *words) {
        memcpy(words, (const char *)bytes + at, sizeof *words);
        hash = mix(hash, words[0]) + 1;
    }
    for (int i = 0; i < 4; i++)
        hash = mix(hash, lanes[i]);
    return mix(hash, size);
}

static void add_entry(uintptr_t address, const void *now)
{
    size_t *last = &recent[address / 8 % RECENT];

    if (*last >= step_start && *last < entry_count && entries[*last].address == address)
        return;
    if (entry_count == MOST_ENTRIES)
        report_end("memory");
    entries[entry_count].address = address;
    memcpy(&entries[entry_count].old, now, sizeof(uint64_t));
    *last = entry_count++;
}

/* A private word is logged by where it is kept while its backend does not run. */
void undo_note(const char *address, size_t size)
{
    if (!undo_logging || machine_on_own_stack(address))
        return;

    bool is_private = address >= private_start && address < private_end;
    uintptr_t shift =
        is_private ? (uintptr_t)backends[running].private_data - (uintptr_t)private_start : 0;

    for (const char *word = address - (uintptr_t)address % 8; word < address + size; word += 8)
        add_entry((uintptr_t)word + shift, word);
}

void undo_note_unhashed(void *word)
{
    add_entry((uintptr_t)word | UNHASHED, word);
}

size_t undo_position(void)
{
    if (!entries)
        entries = checked_alloc(MOST_ENTRIES * sizeof *entries);
    return step_start = entry_count;
}

static uint64_t *word_of(const entry *it)
{
    return (uint64_t *)(it->address & ~(uintptr_t)UNHASHED);
}

static void exchange(entry *it)
{
    uint64_t now = *word_of(it);

    *word_of(it) = it->old;
    it->old = now;
}

static uint64_t hash_of(const entry *it, uint64_t value)
{
    return mix(mix(mix(1, it->address), value), 1);
}

/* It goes back and then forward, since a word may have several entries. */
uint64_t undo_change(size_t position)
{
    uint64_t change = 0;

    for (entry *it = entries + entry_count; it-- > entries + position; exchange(it))
        if (!(it->address & UNHASHED))
            change ^= hash_of(it, *word_of(it)) ^ hash_of(it, it->old);
    for (entry *it = entries + position; it < entries + entry_count; it++)
        exchange(it);
    return change;
}

void undo_back_to(size_t position)
{
    for (; entry_count > position; entry_count--)
        *word_of(&entries[entry_count - 1]) = entries[entry_count - 1].old;
    step_start = entry_count;
}

uint64_t undo_checksum(void)
{
    uint64_t sum = machine_unseen_private_writes();

    for (int i = 0; i < region_count; i++)
        sum = mix_bytes(sum, regions[i].start, (size_t)(regions[i].end - regions[i].start + 7));
    for (int b = 0; b < BACKENDS; b++)
        sum = mix_bytes(sum, backends[b].private_data, PRIVATE_BYTES);
    return sum;
}
