/*
 * A doubly linked list of backends, by number. A backend is on at most one list. A push returns the
 * backend that was at that end.
 */
#include "backend.h"

static inline int list_push_head(lp_waitlist *list, lp_backend *backends, int who)
{
    int first = list->head;

    FIELD(who, prev) = NOBODY;
    FIELD(who, next) = first;
    if (first == NOBODY)
        list->tail = who;
    else
        FIELD(first, prev) = who;
    list->head = who;
    return first;
}

static inline int list_push_tail(lp_waitlist *list, lp_backend *backends, int who)
{
    int last = list->tail;

    FIELD(who, prev) = last;
    FIELD(who, next) = NOBODY;
    if (last == NOBODY)
        list->head = who;
    else
        FIELD(last, next) = who;
    list->tail = who;
    return last;
}

static inline void list_remove(lp_waitlist *list, lp_backend *backends, int who)
{
    int prev = FIELD(who, prev), next = FIELD(who, next);

    if (prev == NOBODY)
        list->head = next;
    else
        FIELD(prev, next) = next;
    if (next == NOBODY)
        list->tail = prev;
    else
        FIELD(next, prev) = prev;
}
