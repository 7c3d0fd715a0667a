/*
 * What the fair locks share: a locker can be sent to the queue though no holder is in its way.
 * Each of them includes this file, and defines taken as well as what calls.h asks for.
 */
#include "../lwlock/calls.h"

/* The word after a successful attempt. */
static uint32_t taken(uint32_t word, lp_mode mode);

/*
 * Returns flags if this attempt has to heed them, else none. The exemptions are fair-6's. Without
 * the first two, a reader would wait behind its own queue entry, or be woken in vain.
 */
static inline uint32_t for_new_readers(uint32_t flags, lp_mode mode, attempt kind)
{
    bool exempt = kind & (ATTEMPT_AT_HEAD | ATTEMPT_SLEPT | ATTEMPT_OR_WAIT);

    return flags * (mode == LP_SHARED && !exempt);
}

/* The stock attempt, which also fails if all the flags in closed are set. *seen gets the old word.
 */
static inline bool LWLockAttemptLock_fair(lp_lwlock *lock, lp_mode mode, uint32_t closed,
                                          uint32_t *seen)
{
    uint32_t word = port_load(&lock->state); /* a local, so that GenMC knows the loop for a retry */

    for (;;) {
        bool granted = free_for(word, mode) && !(closed && (word & closed) == closed);

        if (port_cas(&lock->state, &word, granted ? taken(word, mode) : word, ORDER_FULL)) {
            *seen = word;
            return granted;
        }
    }
}
