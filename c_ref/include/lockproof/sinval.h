/*
 * A broadcast queue that follows the protocol of PostgreSQL's shared cache invalidation.
 *
 * Every backend that has joined gets each later message, and all get them in one order. A sender
 * never waits for a slow backend. When the ring is full, those who have yet to read its oldest
 * message are reset: they are told to discard all they have cached, in place of what they missed.
 *
 * To spare them that, a backend more than half a ring behind is sent a catch-up signal. It answers
 * by calling lp_ReceiveSharedInvalidMessages, which passes the signal on to the next.
 *
 * Link libsinval.a and then an LWLock library. As in lwlock.h, each call takes the array of
 * lp_backend and the caller's number. The queue holds no pointer, so it works in shared memory at
 * any address. The fields of lp_sinval and lp_sinval_slot are private.
 */
#ifndef LOCKPROOF_SINVAL_H
#define LOCKPROOF_SINVAL_H

#include <lockproof/lwlock.h>
#include <stddef.h>

/* PostgreSQL's sizes. To change one, define it alike for the library and for its callers. */
#ifndef LP_SINVAL_RING
#define LP_SINVAL_RING 4096
#endif
#ifndef LP_SINVAL_READ_BATCH
#define LP_SINVAL_READ_BATCH 32
#endif

/* Define this as a number of backends, and a queue can be a plain variable. */
#ifndef LP_SINVAL_SLOTS
#define LP_SINVAL_SLOTS
#endif

/* What lp_SIGetDataEntries returns in place of a count. */
#define LP_SINVAL_RESET (-1)

/* It means whatever its users agree on, such as the key of a cache entry. */
typedef uint64_t lp_sinval_message;

/* Each runs in the backend that made the call, with none of the queue's locks held. */
typedef struct lp_sinval_hooks {
    /* These two may send and receive in their turn. A backend that only sends needs neither. */
    void (*invalidate)(void *context, int me, lp_sinval_message message);
    void (*reset)(void *context, int me);
    /* Tells a backend, which may since have left, to look for its signal. NULL if all poll. */
    void (*wake)(void *context, int backend);
    void *context;
} lp_sinval_hooks;

typedef struct lp_sinval_slot {
    int nextMsgNum;
    bool active, sendOnly, resetState, signaled;
    _Atomic uint32_t hasMessages, catchupInterruptPending;
    int delivered, fetched;
    lp_sinval_message batch[LP_SINVAL_READ_BATCH];
} lp_sinval_slot;

typedef struct lp_sinval {
    lp_lwlock readLock, writeLock;
    _Atomic uint32_t msgnumLock;
    int minMsgNum, maxMsgNum, nextThreshold;
    int slots;
    int padding; /* spelt out, or GenMC's traces misname every later field */
    struct {
        lp_sinval_message message;
    } buffer[LP_SINVAL_RING];
    lp_sinval_slot slot[LP_SINVAL_SLOTS];
} lp_sinval;

/* The bytes that a queue needs for backends 0 to slots - 1; 0 unless 1 to LP_MAX_BACKENDS. */
size_t lp_SharedInvalShmemSize(int slots);
void lp_SharedInvalShmemInit(lp_sinval *queue, int slots);

/*
 * Joins. A sendOnly backend is owed no message, and is never signalled or reset. Returns false if
 * the queue has no slot me, or it is in use.
 */
bool lp_SharedInvalBackendInit(lp_sinval *queue, bool sendOnly, lp_backend *backends, int me);

/* Leaves, and drops what is unread. This and the calls below are for a backend that has joined. */
void lp_CleanupInvalidationState(lp_sinval *queue, lp_backend *backends, int me);

/* Sends to everyone, the caller included. Another's messages may come amid a long series. */
void lp_SendSharedInvalidMessages(lp_sinval *queue, const lp_sinval_message *messages, size_t count,
                                  const lp_sinval_hooks *hooks, lp_backend *backends, int me);

/*
 * Hands the hooks every message whose send happened before this call, or a reset in their place.
 * Then passes on the caller's catch-up signal, if it has one. With nothing to do it takes no lock.
 */
void lp_ReceiveSharedInvalidMessages(lp_sinval *queue, const lp_sinval_hooks *hooks,
                                     lp_backend *backends, int me);

/* Whether the caller has a signal to answer. An idle backend receives for as long as it has. */
bool lp_CatchupInterruptPending(lp_sinval *queue, int me);

/*
 * The step that a receive repeats, for a caller that wants no hooks and passes on no signal.
 * Returns LP_SINVAL_RESET, or how many messages it copied. If that is room, there may be more.
 */
int lp_SIGetDataEntries(lp_sinval *queue, lp_sinval_message *messages, int room,
                        lp_backend *backends, int me);

#endif
