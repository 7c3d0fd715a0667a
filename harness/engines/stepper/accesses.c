/*
 * The plain accesses. The compiler's instrumentation calls a hook before each, and the runner gives
 * every such call its site. A hook puts an older value in place for a load that is to be stale, and
 * learns a store's value when the backend next calls the engine.
 */
#include "stepper.h"

#include <stdio.h>
#include <string.h>

#define MOST_FRAMES 64

/* Plain reads of shared memory in one step, after which one of them is taken for a wait. */
#define MOST_READS_IN_A_STEP 200000

extern site __start_stepper_sites[] __attribute__((weak)),
    __stop_stepper_sites[] __attribute__((weak));

static enum { NOTHING, STALE_LOAD, STORE, OWN_STEP } unsettled;
static operation unsettled_access;
static uint64_t displaced; /* the value that was in its place */

static const char *frames[BACKENDS][MOST_FRAMES];
static int depths[BACKENDS];

bool accesses_are_seen(void)
{
    return __start_stepper_sites != NULL;
}

/* A site's name may be a path, such as waiters.head. The user names its last field. */
void accesses_flag(const char *name, int flag)
{
    for (site *it = __start_stepper_sites; it < __stop_stepper_sites; it++) {
        const char *dot = flag == SITE_RACY ? NULL : strrchr(it->name, '.');

        if (!strcmp(dot ? dot + 1 : it->name, name))
            it->flags |= flag;
    }
    if (flag == SITE_RACY)
        report_setting("racy", name);
}

void accesses_restart(void)
{
    unsettled = NOTHING;
    memset(depths, 0, sizeof depths);
}

static __attribute__((noinline)) void settle(void)
{
    operation *it = &unsettled_access;
    int kind = unsettled;

    unsettled = NOTHING;
    if (kind == OWN_STEP) {
        report_event(it->at, "access", displaced, word_at(it->word, it->width), -1);
        operation_own_step(false, false, it->at);
        return;
    }
    it->operand = word_at(it->word, it->width);
    set_word(it->word, it->width, displaced);
    if (kind == STORE)
        operation_apply(it);
}

void accesses_settle(void)
{
    if (unsettled) {
        settle();
        machine_scrub();
    }
}

static void leave_unsettled(int kind, const operation *it)
{
    unsettled = kind;
    unsettled_access = *it;
    displaced = word_at(it->word, it->width);
}

void accesses_unshared(const char *address, size_t size, bool writes, const site *at)
{
    if (address >= private_start && address + size <= private_end) {
        if (writes) {
            machine_privatize(address, size);
            undo_note(address, size);
        }
        return;
    }
    if (machine_on_own_stack(address))
        return;
    if (heap_is_near(address))
        stepper_fail("NoCrash",
                     writes ? "the code writes outside the shared memory that it asked for"
                            : "the code reads outside the shared memory that it asked for",
                     at);
    if (machine_on_any_stack(address))
        stepper_fail("Unsupported", "a backend uses another's stack", at);
    if (writes) {
        *(volatile char *)address = *address; /* a wild pointer is a crash */
        stepper_fail("Unsupported", "the code writes to memory that is not its own", at);
    }
}

static __attribute__((noinline)) void load_visibly(const operation *it, bool is_volatile)
{
    uint64_t value;

    if (is_volatile || !waits_reuse(it->at, it->word, &value)) {
        value = operation_apply(it);
        if (!is_volatile)
            waits_keep(it->at, it->word, value);
    }
    if (value != word_at(it->word, it->width)) {
        leave_unsettled(STALE_LOAD, it);
        set_word(it->word, it->width, value);
    }
}

static __attribute__((noinline)) void step_at(char *address, size_t size, bool writes,
                                              bool is_volatile, const site *at)
{
    operation it;

    memset(&it, 0, sizeof it);
    it.op = writes ? STEPPER_store : STEPPER_load;
    it.word = address, it.width = size, it.at = at, it.plain = true;
    if (size > sizeof(uint64_t))
        report_end("widths");
    if (!searching) {
        operation_own_step(true, !writes, at);
        if (writes)
            undo_note(address, size);
        leave_unsettled(OWN_STEP, &it);
        return;
    }
    operation_await(&it);
    if (writes) {
        waits_forget(address);
        leave_unsettled(STORE, &it);
    } else {
        load_visibly(&it, is_volatile);
    }
}

/*
 * A loop that waits on a field would never end, unless a step can end at the field. Each lap reads
 * one word, where a loop that only works for long moves on.
 */
static void count_read(const char *address, const site *at)
{
    static uint64_t step, reads;
    static const char *suspect;
    static const site *suspect_at;

    reads = step == steps_taken ? reads + 1 : 0;
    step = steps_taken;
    if (reads % MOST_READS_IN_A_STEP == 0) {
        suspect = reads ? address : NULL;
        suspect_at = at;
    } else if (address == suspect && at == suspect_at && !replaying) {
        accesses_flag(at->name, SITE_RACY);
        passes_restart();
    }
}

/* Returns whether a step has to end at it. */
static __attribute__((noinline)) bool note(char *address, size_t size, bool writes, const site *at)
{
    if (!heap_is_shared(address, size)) {
        accesses_unshared(address, size, writes, at);
        return false;
    }
    if (!alone && at->flags & (searching ? SITE_DECLARED | SITE_RACY : SITE_OWN_STEP))
        return true;
    if (CONCURRENT) {
        races_note(address, size, writes, true, at);
        if (!writes)
            count_read(address, at);
    }
    if (writes)
        undo_note(address, size);
    return false;
}

static inline void access_at(void *address, size_t size, bool writes, bool is_volatile,
                             const site *at)
{
    accesses_settle();
    if (note(address, size, writes, at)) {
        machine_scrub();
        step_at(address, size, writes, is_volatile, at);
    }
    machine_scrub();
}

#define HOOK(name, size, writes, is_volatile)                                                      \
    void stepper_hook_##name##size(void *address, const site *at)                                  \
    {                                                                                              \
        access_at(address, size, writes, is_volatile, at);                                         \
    }
#define HOOKS(size)                                                                                \
    HOOK(read, size, false, false)                                                                 \
    HOOK(write, size, true, false)                                                                 \
    HOOK(volatile_read, size, false, true)                                                         \
    HOOK(volatile_write, size, true, true)

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

/* The most of a run of bytes that one aligned load could take. */
static size_t piece_of(const void *address, size_t size)
{
    size_t piece = sizeof(uint64_t);

    while (piece > size || (uintptr_t)address % piece)
        piece /= 2;
    return piece;
}

void accesses_copy(void *to, const void *from, size_t size, const site *to_at, const site *from_at)
{
    bool backwards = (uintptr_t)to - (uintptr_t)from < size;

    accesses_settle();
    if (!size)
        return;
    if (!CONCURRENT || !((to_at->flags | from_at->flags) & (SITE_DECLARED | SITE_RACY))) {
        note((char *)from, size, false, from_at);
        note(to, size, true, to_at);
        memmove(to, from, size);
        machine_scrub();
        return;
    }
    if (backwards)
        report_end("widths");
    for (size_t done = 0, piece; done < size; done += piece) {
        char *source = (char *)from + done, *target = (char *)to + done;

        piece = piece_of(source, size - done);
        piece = piece_of(target, piece);
        access_at(source, piece, false, false, from_at);
        uint64_t value = word_at(source, piece);
        access_at(target, piece, true, false, to_at);
        set_word(target, piece, value);
    }
    accesses_settle();
}

/* Only a search looks for races. Elsewhere the audit of the log is enough. */
void stepper_hook_unseen(const site *at)
{
    static char text[256];

    if (!searching)
        return;
    snprintf(text, sizeof text, "it cannot see what %s does to memory", at->name);
    stepper_fail("Unsupported", text, at);
}

void stepper_hook_compiler_barrier(const site *at)
{
    (void)at;
    accesses_settle();
    waits_compiler_barrier();
}

void stepper_hook_func_entry(const site *at)
{
    if (tracing && CONCURRENT && depths[running]++ < MOST_FRAMES)
        frames[running][depths[running] - 1] = at->function;
}

void stepper_hook_func_exit(void)
{
    if (tracing && CONCURRENT) {
        accesses_settle();
        depths[running]--;
    }
}

const char *accesses_stack(void)
{
    int depth = depths[running] < MOST_FRAMES ? depths[running] : MOST_FRAMES;
    size_t size = 1;

    for (int i = 0; i < depth; i++)
        size += strlen(frames[running][i]) + 1;

    char *text = checked_alloc(size);
    while (depth--)
        strcat(strcat(text, frames[running][depth]), " ");
    return text;
}
