/*
 * Follows a tree of a spec's steps, by every schedule that shows the same. A step shows its event,
 * or else its backend, and the view that it leaves. One with no event that leaves the view as it
 * was is hidden. The tree comes from a file, a node to a line, numbered from 1 under the root, 0:
 *
 *   PARENT GO_ON LABEL                     GO_ON is 0 for a node whose children are not listed
 *
 * A LABEL is the event or the backend, then the view's items in order. The output is:
 *
 *   start VIEW...
 *   took NODE BACKEND FUNCTION FILE LINE           the first step that led to a node
 *   extra NODE BACKEND FUNCTION FILE LINE LABEL    the first from a node that has no such child
 *
 * As in the specs, a step is a port operation with the plain code after it, and a sleep is one step
 * with a read that follows it in the same function.
 *
 * To retrace, the tree is one path, whose steps may be a coarse model's. So a backend may pass
 * through other views, while no other moves, and its steps are the stepper's shortest. The search
 * ends at the last node.
 */
#include "stepper.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ITEMS 64
#define ITEM_BYTES 96
#define LABEL_BYTES ((MOST_ITEMS + 1) * ITEM_BYTES)

typedef struct node {
    char *label;
    int first_child, next_sibling, go_on;
    bool taken, has_extra;
} node;

static node *tree;
static int last_node; /* if retracing; otherwise 0 */

/* A node, and the backend that has gone beyond its view. */
typedef struct position {
    int node, astray;
} position;

#define NOBODY (-1)
#define NOWHERE ((position){-1, NOBODY})

static char items[MOST_ITEMS][ITEM_BYTES];
static size_t item_count;

void engine_show(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (item_count == MOST_ITEMS ||
        vsnprintf(items[item_count++], ITEM_BYTES, format, arguments) >= ITEM_BYTES)
        report_end("view");
    va_end(arguments);
}

/* The text is made later, as snprintf would litter the backend's stack. */
static struct {
    const char *format, *first, *second;
    int number;
} last_event;

void engine_event(const char *format, int number, const char *first, const char *second)
{
    last_event.format = format;
    last_event.number = number;
    last_event.first = first;
    last_event.second = second;
}

static int by_text(const void *one, const void *other)
{
    return strcmp(one, other);
}

/* Of the step that b has just taken. It is valid until the next call. */
static char *label_of(int b)
{
    static char label[LABEL_BYTES];

    snprintf(label, ITEM_BYTES, last_event.format ? last_event.format : "b%d",
             last_event.format ? last_event.number : b, last_event.first, last_event.second);
    item_count = 0;
    machine_observe(scenario_show);
    qsort(items, item_count, ITEM_BYTES, by_text);
    char *end = strchr(label, '\0');
    for (size_t i = 0; i < item_count; i++)
        end = stpcpy(stpcpy(end, "\t"), items[i]);
    return label;
}

static const char *view_in(const char *label)
{
    return strchr(label, '\t');
}

static void long_step(int b, int choice)
{
    states_step(b, choice);
    if (last_node)
        return;
    if (machine_pause.kind == AFTER_SLEEP) {
        states_step(b, 0);
        if (machine_pause.kind == BEFORE_READ && machine_pause.function == machine_site->function)
            states_step(b, 0);
    }
    if (machine_pause.kind == AFTER_OPERATION)
        states_step(b, 0);
}

/* Takes a step from the node, and returns where to go on from. */
static position step_from(int here, int b, int choice)
{
    last_event.format = NULL;
    machine_site = &nowhere;
    long_step(b, choice);

    site at = *machine_site;
    const char *label = label_of(b);
    if (!last_event.format && strcmp(view_in(label), view_in(tree[here].label)) == 0)
        return (position){here, NOBODY};
    int child = tree[here].first_child;
    while (child && strcmp(tree[child].label, label) != 0)
        child = tree[child].next_sibling;
    if (!child && last_node)
        return last_event.format ? NOWHERE : (position){here, b};
    if (!child) {
        if (!tree[here].has_extra)
            printf("extra\t%d\t%d\t%s\t%s\t%d\t%s\n", here, b, at.function, at.file, at.line,
                   label);
        tree[here].has_extra = true;
        return NOWHERE;
    }
    if (!tree[child].taken)
        printf("took\t%d\t%d\t%s\t%s\t%d\n", child, b, at.function, at.file, at.line);
    tree[child].taken = true;
    if (child == last_node)
        report_end("complete");
    return tree[child].go_on ? (position){child, NOBODY} : NOWHERE;
}

/* Whose step should show next. To try that backend first spares a retrace most of its search. */
static int due_at(int here)
{
    const char *label = tree[here].first_child ? tree[tree[here].first_child].label : "";

    return label[0] == 'b' ? atoi(label + 1) : BACKENDS - 1;
}

static void follow(position here, int depth)
{
    slot *state = states_find(states_hash((uint64_t)here.node << 32 | (uint32_t)here.astray));

    if (state->mark != UNMARKED)
        return;
    state->mark = (uint32_t)++states_seen;
    if (depth == MOST_STEPS)
        report_end("steps");
    for (int i = 0; i < (here.astray == NOBODY ? BACKENDS : 1); i++) {
        int b = here.astray == NOBODY ? (due_at(here.node) + i) % BACKENDS : here.astray;

        for (int choice = 0; machine_can_step(b) && (!choice || choice < backends[b].choices);
             choice++) {
            snapshot *saved = states_save(b);
            position next = step_from(here.node, b, choice);

            if (next.node >= 0)
                follow(next, depth + 1);
            states_restore(saved);
        }
    }
}

void tour(const char *path, int nodes, bool retrace)
{
    FILE *file = fopen(path, "r");

    last_node = retrace ? nodes : 0;
    tree = checked_alloc((size_t)(nodes + 1) * sizeof *tree);
    for (int n = 1, parent; n <= nodes; n++) {
        if (!file || fscanf(file, "%d %d %m[^\n]", &parent, &tree[n].go_on, &tree[n].label) != 3)
            report_end("tree");
        tree[n].next_sibling = tree[parent].first_child;
        tree[parent].first_child = n;
    }
    states_start();
    tree[0].label = strdup(label_of(0));
    printf("start%s\n", view_in(tree[0].label));
    follow((position){0, NOBODY}, 0);
    report_end("complete");
}
