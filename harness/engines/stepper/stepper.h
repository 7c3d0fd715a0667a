/*
 * The stepper runs compiled lock code with one coroutine per backend, a step at a time, in the
 * order that a schedule gives. It has two ways of stepping.
 *
 * In a search, a step is one visible operation and the plain code after it. An operation is visible
 * if it is atomic, a full barrier, on a semaphore, or a plain access to a field that is raced on.
 * Other plain code need not be interleaved, as races.c shows that nothing could tell. Memory is
 * weak: see views.c.
 *
 * Otherwise memory is sequentially consistent, and a step ends just before and just after each
 * port operation. That is for a directed run, and to follow a spec.
 *
 * stepper.ld gathers the variables of objects named shared-*.o, which all backends see, and of
 * private.o, of which each backend has its own copy, as a process would.
 */
#ifndef STEPPER_H
#define STEPPER_H

#undef _FORTIFY_SOURCE /* it forbids jumping between stacks */
#define _DEFAULT_SOURCE

#include "engine.h"

#include <setjmp.h>
#include <signal.h>

#define MOST_SEARCHED 16 /* backends */
#define MOST_STEPS 10000

typedef stepper_site site;
extern const site nowhere;

/* machine.c: the backends and their steps. */

typedef enum pause_kind { ELSEWHERE, BEFORE_READ, AFTER_OPERATION, AFTER_SLEEP } pause_kind;

typedef struct pause_point {
    pause_kind kind;
    const char *function;
} pause_point;

#define MOST_KEPT_READS 4

/* What waits.c knows of a backend. */
typedef struct waiting {
    struct kept_read {
        const site *at;
        const void *address;
        uint64_t value;
    } kept[MOST_KEPT_READS]; /* since the last compiler barrier */
    const site *hoisted;     /* the read that a compiler has taken out of its loop */
    int laps, long_laps;     /* of waits that count */
    bool spins_long, spun_long;
} waiting;

typedef struct backend {
    jmp_buf registers;
    char *stack_low, *stack_top; /* the part of its stack that is in use */
    char *private_data;
    const lp_semaphore *sleeping_on;
    bool started, finished;
    bool slipped;        /* at its last weak swap */
    bool gave_way, spun; /* in its last step */
    bool give_way_after_write, give_way_before_updates;
    bool fences_next; /* its next step starts with a full barrier */
    int loads_next;   /* 1 + the location that its next step starts by loading, or 0 */
    int updates;
    int unbroken; /* how deep it is in ENGINE_AT_ONCE */
    int choices;  /* if it waits in engine_choose */
    waiting waits;
} backend;

extern backend backends[BACKENDS];
extern char shared_start[], shared_end[], private_start[], private_end[];
#define PRIVATE_BYTES ((size_t)(private_end - private_start))

extern int running;    /* the backend whose code runs */
extern bool alone;     /* in setup or at the finish, on the scheduler's own stack */
extern bool searching; /* which way it steps */
#define CONCURRENT (searching && !alone)

/* A step may have a choice to make. It takes `chosen`, and sets a bit for each that it had. */
#define CHOICE_HOISTED 15
extern int machine_chosen;
extern uint32_t machine_choices;

/* The locations that the last step used, by their numbers modulo 64. */
typedef struct footprint {
    uint64_t reads, writes;
} footprint;

#define FOOTPRINT_OF(location) (UINT64_C(1) << (location) % 63)
#define FOOTPRINT_OF_FENCES (UINT64_C(1) << 63)
extern footprint machine_footprint;

/* Whom the last step's post made able to run, or -1. */
extern int machine_woke;
/* How many atomic operations have changed a word. */
extern uint64_t machine_changes;
/* Set by every operation, for the watchdog to clear. */
extern volatile sig_atomic_t machine_moved;
/* Where the last operation was, and where the last step ended. */
extern const site *machine_site;
extern pause_point machine_pause;

void machine_start(void);
void machine_yield(void);
bool machine_can_step(int b);
void machine_step(int b, int choice);
/* For when nobody can usefully step: runs scenario_finish, or scenario_stuck if not all returned.
 */
void machine_conclude(void);
bool machine_all_finished(void);
/* Runs a function that only reads, between steps. */
void machine_observe(void (*observer)(void));
/* Puts every backend's private data in its private_data, so that it can be read or replaced. */
void machine_unload(void);
/* Backends' private data are taken to be the same wherever this was never called. */
void machine_privatize(const char *address, size_t size);
/* How many lines were written all the same. */
uint64_t machine_unseen_private_writes(void);
bool machine_on_own_stack(const char *address);
bool machine_on_any_stack(const char *address);

/*
 * What the engine leaves on a backend's stack would show through the padding of later frames, and
 * make one state look like many. So each way in from the code under test ends by calling this.
 */
void machine_scrub(void);

/* operations.c: the port's operations. */

typedef struct operation {
    stepper_op op;
    int order;
    char *word;
    size_t width;
    uint64_t operand, expected;
    const site *at;
    bool plain;
} operation;

uint64_t word_at(const void *word, size_t width);
void set_word(void *word, size_t width, uint64_t value);
/* What the operation leaves in a word that held `old`. */
uint64_t operation_result(const operation *it, uint64_t old);
/* In a search: ends the step before an operation, and then carries it out. */
void operation_await(const operation *it);
uint64_t operation_apply(const operation *it);
/* Outside a search: ends a step on one side of a plain access, as of a port operation. */
void operation_own_step(bool before, bool reads, const site *at);

/* accesses.c: the plain accesses, which the compiler's instrumentation reports. */

enum {
    SITE_DECLARED = 1, /* raced on purpose, so as good as a relaxed atomic */
    SITE_RACY = 2,     /* seen to race */
    SITE_OWN_STEP = 4, /* outside a search, steps end round it as round a port operation */
};

/* Finishes the last access. Whatever reads or writes memory for a backend must call it first. */
void accesses_settle(void);
void accesses_flag(const char *name, int flag);
bool accesses_are_seen(void);
/* For an access to anything but shared memory. */
void accesses_unshared(const char *address, size_t size, bool writes, const site *at);
/* As memmove. */
void accesses_copy(void *to, const void *from, size_t size, const site *to_at, const site *from_at);
/* The functions that the running backend is in, innermost first. Only when tracing. */
const char *accesses_stack(void);
void accesses_restart(void);

/* views.c: weak memory. */

#define MOST_FACT_WORDS 128

extern bool memory_is_weak;
extern bool reducing; /* whether to leave out what the rest of the search makes needless */
extern bool views_forgot;

void views_restart(void);
int views_location(const char *word, size_t width);
bool views_overlap(const char *address, size_t size);
/* For a plain write that is ordered with every other access. */
void views_overwrite(const char *address, size_t size);
void views_fence(int order);
/* The half of a full barrier that no other backend can see. */
void views_prepare_fence(void);
uint64_t views_apply(const operation *it, uint64_t *left);
/* Drops what can no longer matter, after b's step. */
void views_tidy(int b);
uint64_t *views_memory(size_t *words);

/* A fact is that an access was made. A backend knows it once the access happens before it. */
int views_new_fact(int b, bool is_read);
bool views_hold_every_fact(void); /* if not, the pass has to start again */
void views_care_for(int b, int fact);
void views_assert(int fact);
void views_retract(const uint64_t *facts);
/* One of these facts that the running backend does not know, above `after`; or -1. */
int views_unknown(const uint64_t *facts, bool for_a_write, int after);

/* races.c */

void races_note(const char *address, size_t size, bool writes, bool plain, const site *at);

/* waits.c: loops that wait. */

/* Whether the last step was a wait that got nowhere, or that went past the bound on its laps. */
extern bool waits_in_vain, waits_cut;
extern bool waits_are_bounded; /* except in a fair run */
extern bool waits_are_brief;   /* so that one which would spin long is cut instead */

extern const site *waits_last_lap[2]; /* the last spin delay, and the last load */

/* A wait's laps are counted by its spin delays, or by its loads if it has none. */
void waits_count_in(const char *function, bool by_loads);
bool waits_counts_in(const char *function, bool by_loads);
bool waits_any_count(void);
void waits_lap(const site *at, bool is_load);
void waits_progress(void);
void waits_compiler_barrier(void);
void waits_forget(const void *address);
/* Whether a plain read gives a value that a compiler kept from before, instead of a new one. */
bool waits_reuse(const site *at, const void *address, uint64_t *value);
void waits_keep(const site *at, const void *address, uint64_t value);
void waits_blame_hoisting(void);

/* heap.c: the memory that all backends share. The first region is their variables. */

#define MOST_REGIONS 16

typedef struct region {
    char *start, *end;
} region;

extern region regions[MOST_REGIONS];
extern int region_count;
extern bool regions_are_fixed; /* once states are being saved */

void heap_check(void);
bool heap_is_shared(const char *address, size_t size);
/* Whether this is beside a piece of shared memory, and not in it. */
bool heap_is_near(const char *address);

/* report.c: what the runner reads, one tab-separated record to a line. */

typedef struct event {
    int backend;
    const site *at;
    const char *operation; /* or the text of a note, whose site has no name */
    uint64_t before, after;
    int target; /* of a post */
    bool landmark;
    const char *remark;
} event;

void report_event(const site *at, const char *operation, uint64_t before, uint64_t after,
                  int target);
/* Adds to the next event. */
void report_remark(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Marks the last event as one that a long trace should keep. */
void report_landmark(void);
void report_restart(void);
void report_violation(const char *property, const char *text, const site *at);
/* Says what a replay of any later violation has to be told. */
void report_setting(const char *kind, const char *name);
_Noreturn void report_end(const char *how);
void *checked_alloc(size_t size);

/* The steps that led here. A directed run keeps none: its scenario is its schedule. */
typedef struct move {
    uint16_t backend, choice;
} move;

extern move schedule[MOST_STEPS];
extern size_t schedule_length;
extern uint64_t steps_taken, states_seen;
extern bool tracing;

/* undo.c: the log of writes, and the hash of memory that it keeps. */

extern bool undo_logging;

/* Comes before a write to shared or private memory. */
void undo_note(const char *address, size_t size);
/* The same for a word of the engine's own, which is no part of a state. */
void undo_note_unhashed(void *word);
size_t undo_position(void);
/* What the writes since that position have done to the hash of memory. */
uint64_t undo_change(size_t position);
void undo_back_to(size_t position);
/* A hash of all memory that does not rely on the log. */
uint64_t undo_checksum(void);
uint64_t mix(uint64_t hash, uint64_t value);
uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size);

/* states.c: for those who explore. */

#define UNMARKED UINT32_MAX
#define EVERYONE (-1)

typedef struct slot {
    uint64_t hash;
    uint32_t mark, effort; /* the explorer's own */
} slot;

typedef struct snapshot snapshot;

void states_start(void);
/* The present state's. States are told apart by context too. */
uint64_t states_hash(uint64_t context);
/* A slot is valid until the next call. */
slot *states_find(uint64_t hash);
void states_forget(void);
/* As machine_step. A snapshot from before it undoes it. */
void states_step(int b, int choice);
/* Of one backend, or of EVERYONE. Snapshots are restored newest first. */
snapshot *states_save(int b);
void states_restore(snapshot *saved);
/* Goes back to where states_start was called. */
void states_rewind(void);

/* passes.c: a search learns of the code as it goes, and starts again with what it has learned. */

extern bool replaying;
extern uint64_t passes_begun;
extern volatile sig_atomic_t out_of_time;

/* Runs the pass until it gets to its end having learned nothing. */
void passes_run(void (*pass)(void));
_Noreturn void passes_restart(void);
/* The present pass may have missed something, and will be run again. */
void passes_spoil(void);
void passes_check(void);

/* search.c, tour.c and direct.c */
_Noreturn void tour(const char *path, int nodes, bool retrace);
_Noreturn void search(int preemptions);
/* If one property is wanted, a violation of another only ends that execution. */
extern const char *search_wants;
void search_abandon(void);
_Noreturn void replay(const move *moves, int count);
void run_to_the_end(void);

#endif
