/*
 * The lockless lock's word. From the low end: a 19-bit count, the exclusive bit, three flags, and
 * the tail and head of the queue in 18 bits each. An end holds its backend's number plus one.
 */
#define SHARED_MASK (2 * LP_MAX_BACKENDS + 1)
#include "../lwlock/backend.h"
#include "../lwlock/holders.h"

#define LOCK_VAR (UINT64_C(1) << 20)     /* guards the variable */
#define RELEASE_OK (UINT64_C(1) << 21)   /* clear while a woken locker has yet to retry */
#define WAKE_UP_LOCK (UINT64_C(1) << 22) /* a releaser is walking the queue */
#define TAIL_SHIFT 28
#define HEAD_SHIFT 46

static inline int head_of(uint64_t word)
{
    return (int)(word >> HEAD_SHIFT) - 1;
}

static inline int tail_of(uint64_t word)
{
    return (int)(word >> TAIL_SHIFT & LP_MAX_BACKENDS) - 1;
}

static inline uint64_t with_ends(uint64_t word, int head, int tail)
{
    return (word & ((UINT64_C(1) << TAIL_SHIFT) - 1)) | (uint64_t)(tail + 1) << TAIL_SHIFT |
           (uint64_t)(head + 1) << HEAD_SHIFT;
}

static inline bool wakeup_due(uint64_t word)
{
    return head_of(word) != NOBODY && (word & RELEASE_OK) && free_for(word, LP_EXCLUSIVE);
}
