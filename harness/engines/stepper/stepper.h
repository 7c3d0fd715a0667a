/*
 * The stepper runs compiled lock code with one coroutine per backend, a step at a time, in the
 * order that a schedule gives. A step ends just before and just after each port operation, so the
 * plain code between two operations can be overtaken as a whole. Memory is sequentially consistent.
 *
 * stepper.ld gathers the variables of objects named shared-*.o, which all backends see, and of
 * private.o, of which each backend has its own copy, as a process would.
 */
#ifndef STEPPER_H
#define STEPPER_H

#include "engine.h"

#include <setjmp.h>
#include <signal.h>

typedef struct site {
    const char *function, *file;
    int line;
} site;

/* machine.c: the backends and their steps. */

typedef enum pause_kind { ELSEWHERE, BEFORE_READ, AFTER_OPERATION, AFTER_SLEEP } pause_kind;

typedef struct pause_point {
    pause_kind kind;
    const char *function;
} pause_point;

typedef struct backend {
    jmp_buf registers;
    char *stack_low, *stack_top; /* the part of its stack that is in use */
    char *private_data;
    const lp_semaphore *sleeping_on;
    bool finished;
    bool slipped;        /* at its last weak swap */
    bool gave_way, spun; /* in its last step */
    bool give_way_after_write, give_way_before_updates;
    int updates;
    int unbroken;        /* how deep it is in ENGINE_AT_ONCE */
    int choices, chosen; /* if it waits in engine_choose */
} backend;

extern backend backends[BACKENDS];
extern char shared_start[], shared_end[], private_start[], private_end[];

/* Whom the last step's post made able to run, or -1. */
extern int machine_woke;
/* How many atomic operations have changed a word. */
extern uint64_t machine_changes;
/* Set by every operation, for the watchdog to clear. */
extern volatile sig_atomic_t machine_moved;
/* Where the last operation was, and where the last step ended. */
extern site machine_site;
extern pause_point machine_pause;

void machine_start(void);
bool machine_can_step(int b);
void machine_step(int b);
/* For when nobody can usefully step: runs scenario_finish, or scenario_stuck if not all returned.
 */
void machine_conclude(void);
bool machine_all_finished(void);
/* Runs a function that only reads, between steps. */
void machine_observe(void (*observer)(void));
/* Puts every backend's private data in its private_data, so that it can be read or replaced. */
void machine_unload(void);

/* heap.c: the memory that all backends share. The first region is their variables. */

#define MOST_REGIONS 16

typedef struct region {
    char *start, *end;
} region;

extern region regions[MOST_REGIONS];
extern int region_count;
extern bool regions_are_fixed; /* once states are being saved */

void heap_check(void);

/* report.c: what the runner reads, one tab-separated record to a line. */

typedef struct event {
    int backend;
    site at;
    const char *operation, *name; /* a note has no name, and its text as the operation */
    uint64_t before, after;
    int target; /* of a post */
    bool landmark;
} event;

void report_event(const event *happened);
/* Marks the last event as one that a long trace should keep. */
void report_landmark(void);
void report_violation(const char *property, const char *text, site at);
_Noreturn void report_end(const char *how);
void *checked_alloc(size_t size);

/* The steps that led here. A directed run keeps none: its scenario is its schedule. */
extern uint16_t *schedule;
extern size_t schedule_length;
extern uint64_t steps_taken, states_seen;
extern bool tracing;

/* states.c: for those who explore. */

#define MOST_STEPS 10000
#define UNMARKED UINT32_MAX

typedef struct __attribute__((packed)) slot {
    uint64_t hash;
    uint32_t mark; /* the explorer's own */
} slot;

typedef struct snapshot snapshot;

void states_start(void);
/* The present state's slot. States are told apart by context too. */
slot *states_find(uint64_t context);
/* As machine_step. A snapshot from before it undoes it. */
void states_step(int b);
snapshot *states_save(int b);
void states_restore(int b, snapshot *saved);

/* search.c, tour.c and direct.c */
_Noreturn void tour(const char *path, int nodes, bool retrace);
_Noreturn void search(int preemptions);
_Noreturn void direct(void);
void run_to_the_end(void);

#endif
