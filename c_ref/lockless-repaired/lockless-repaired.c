/* The lockless queue's v6, repaired. specs/lockless-repaired/LocklessRepaired.tla says why it
 * works. */

/* A waker can clear lwWaiting at any time after the swap, so go by a local. */
#define DID_QUEUE(meant_to, self) (meant_to)

/* A releaser that is still walking will wake everyone whom the update would. */
#define UPDATE_YIELDS_TO WAKE_UP_LOCK

/* LOCK_VAR may be a waiter's. */
#define PLAIN_RELEASE_CLEARS UINT64_C(0)

/*
 * A pair, for a sleeper that a stray post rouses. It orders the waker's reads of the slot before
 * the sleeper's next use of it, which in this lock comes before any swap.
 */
#define WAKER_ORDER ORDER_RELEASE
#define SLEEPER_ORDER ORDER_ACQUIRE

#include "../lockless/release.h"
