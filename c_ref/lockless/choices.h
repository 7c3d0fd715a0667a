/* Where the versions of the lockless lock differ. A variant defines its own first; these are v6's.
 */

/* Whether a blocked locker reads the word up to twice more before it queues. */
#ifndef REREADS
#define REREADS true
#endif

/* Whether a waker posts its picks in the reverse of the order in which it found them. */
#ifndef LAST_PICK_FIRST
#define LAST_PICK_FIRST false
#endif

/* How a variable waiter learns, after its swap, whether that queued it. */
#ifndef DID_QUEUE
#define DID_QUEUE(meant_to, self) (port_load(&(self)->lwWaiting) != NOT_WAITING)
#endif

/* The flags under which LWLockUpdateVar leaves the queue alone. */
#ifndef UPDATE_YIELDS_TO
#define UPDATE_YIELDS_TO 0
#endif

/* The flags that LWLockRelease clears when it is not part of LWLockReleaseClearVar. */
#ifndef PLAIN_RELEASE_CLEARS
#define PLAIN_RELEASE_CLEARS LOCK_VAR
#endif

/* The barriers before a waker clears lwWaiting, and after the sleeper has seen it clear. */
#ifndef WAKER_ORDER
#define WAKER_ORDER ORDER_ACQUIRE
#endif
#ifndef SLEEPER_ORDER
#define SLEEPER_ORDER ORDER_NONE
#endif
