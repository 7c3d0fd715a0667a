/*
 * A depth-first search of every schedule, or of those with at most so many preemptions.
 *
 * A state is raw memory: the shared data, and each backend's registers, stack and private data.
 * Dead values on a stack can make one state look like two, which costs time and misses nothing.
 * States are remembered by a 64-bit hash, so two can be confused, at odds of about n * n / 2^65.
 */
#include "stepper.h"

#include <stdlib.h>
#include <string.h>

#define TABLE_SLOTS (UINT32_C(1) << 25)
#define MOST_STEPS 10000
#define SHARED_BYTES ((size_t)(shared_end - shared_start))
#define PRIVATE_BYTES ((size_t)(private_end - private_start))

/*
 * States are numbered from 1 as they are found. reach is the lowest number that a state is known
 * to lead to, where 0 stands for a proper end. A state that leads to nothing lower than itself
 * cannot get to an end: it is a deadlock, or a spin that nobody will release. If there is no such
 * state then every state can get to an end, by induction on the number.
 */
typedef struct __attribute__((packed)) slot {
    uint64_t hash;
    uint32_t reach;
} slot;

static slot *table;
static uint64_t backend_hash[BACKENDS];
static bool limited;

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

static void rehash(int b)
{
    const backend *who = &backends[b];
    uint64_t hash = mix_bytes(1, who->private_data, PRIVATE_BYTES);

    if (!who->finished)
        hash = mix_bytes(mix_bytes(hash, who, sizeof *who), who->stack_low, stack_bytes(who));
    backend_hash[b] = hash;
}

static slot *find_state(int last, int preemptions)
{
    uint64_t hash = mix_bytes(1, shared_start, SHARED_BYTES);

    for (int b = 0; b < BACKENDS; b++)
        hash = mix(mix(hash, backend_hash[b]), (uint64_t)b);
    if (limited)
        hash = mix(mix(hash, (uint64_t)last), (uint64_t)preemptions);
    hash += !hash;

    uint32_t at = (uint32_t)hash % TABLE_SLOTS;
    while (table[at].hash && table[at].hash != hash)
        at = (at + 1) % TABLE_SLOTS;
    if (!table[at].hash) {
        if (states_seen >= TABLE_SLOTS / 4 * 3)
            report_end("states");
        table[at] = (slot){hash, UINT32_MAX};
    }
    return &table[at];
}

/* All that one backend's step can change. */
typedef struct snapshot {
    backend who;
    uint64_t hash;
    char bytes[];
} snapshot;

static snapshot *save(int b)
{
    const backend *who = &backends[b];
    snapshot *saved = malloc(sizeof *saved + SHARED_BYTES + PRIVATE_BYTES + stack_bytes(who));

    if (!saved)
        report_end("memory");
    memcpy(&saved->who, who, sizeof *who);
    saved->hash = backend_hash[b];
    memcpy(saved->bytes, shared_start, SHARED_BYTES);
    memcpy(saved->bytes + SHARED_BYTES, who->private_data, PRIVATE_BYTES);
    memcpy(saved->bytes + SHARED_BYTES + PRIVATE_BYTES, who->stack_low, stack_bytes(who));
    return saved;
}

/* Stale bytes below the stack would come back as padding in later frames, and split states. */
static void wipe_below_stack(const backend *who)
{
    memset(who->stack_low - 1024, 0, 1024);
}

static void restore(int b, snapshot *saved)
{
    backend *who = &backends[b];

    machine_unload();
    memcpy(who, &saved->who, sizeof *who);
    backend_hash[b] = saved->hash;
    memcpy(shared_start, saved->bytes, SHARED_BYTES);
    memcpy(who->private_data, saved->bytes + SHARED_BYTES, PRIVATE_BYTES);
    memcpy(who->stack_low, saved->bytes + SHARED_BYTES + PRIVATE_BYTES, stack_bytes(who));
    free(saved);
}

static uint32_t visit(int last, int preemptions);

static uint32_t visit_after(int b, int preemptions)
{
    if (schedule_length == MOST_STEPS)
        report_end("steps");

    snapshot *saved = save(b);
    schedule[schedule_length++] = (uint16_t)b;
    wipe_below_stack(&backends[b]);
    machine_step(b);
    machine_unload();
    rehash(b);
    uint32_t reach = visit(b, preemptions);
    schedule_length--;
    restore(b, saved);
    return reach;
}

static uint32_t visit(int last, int preemptions)
{
    slot *state = find_state(last, preemptions);

    if (state->reach != UINT32_MAX)
        return state->reach;
    uint32_t number = state->reach = (uint32_t)++states_seen;

    if (machine_all_finished()) {
        snapshot *saved = save(0);
        machine_conclude();
        restore(0, saved);
        return state->reach = 0;
    }

    /* Leaving a backend that sleeps, spins or has returned is no preemption. */
    bool busy = last >= 0 && machine_can_step(last) && !backends[last].spun;
    for (int i = 0; i < BACKENDS; i++) {
        int b = ((last < 0 ? 0 : last) + i) % BACKENDS; /* fewest switches first: short traces */
        int left = preemptions - (limited && busy && b != last);

        if (machine_can_step(b) && left >= 0) {
            uint32_t reach = visit_after(b, left);

            if (reach < state->reach)
                state->reach = reach;
        }
    }
    if (state->reach == number) {
        /*
         * Under a limit, this may be a loop that waits without port_spin and could not be
         * preempted. Only a fair run can tell.
         */
        run_to_the_end();
        if (machine_all_finished())
            report_end("busy-wait");
        machine_conclude();
        report_end("stuck");
    }
    return state->reach;
}

/* A negative number of preemptions is no limit. */
void search(int preemptions)
{
    limited = preemptions >= 0;
    table = checked_alloc(TABLE_SLOTS * sizeof *table);
    schedule = checked_alloc(MOST_STEPS * sizeof *schedule);
    machine_unload();
    for (int b = 0; b < BACKENDS; b++)
        rehash(b);
    visit(-1, limited ? preemptions : 0);
    report_end("complete");
}
