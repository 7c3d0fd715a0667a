/* A release, as far as its first swap. The walk that may follow has no bound, and is left out. */
#include "any_word.h"

static void step_after(const void *where, uint64_t replaced)
{
    uint64_t word = lock.state64, ours = LOCK_VAR | WAKE_UP_LOCK;
    bool due = readers == 0 && head_of(replaced) != NOBODY && (replaced & RELEASE_OK);

    PROVE(where == &lock.state64, "a release writes the word first");
    PROVE(LOW_END(word) == low_end_for(NOT_HELD), "the word counts the holders");
    PROVE((HIGH_END(word) & ~ours) == (HIGH_END(replaced) & ~ours),
          "the ends and the other flags are as they were");
    PROVE(!(word & WAKE_UP_LOCK) == !(due || (replaced & WAKE_UP_LOCK)),
          "a walk begins just if one is due");
    WITNESS(readers == MAX_BACKENDS - 1, "every backend was a reader");
    WITNESS(due && head_of(word) == MAX_BACKENDS - 1, "the last backend is to be woken");
    GIVEN(false);
}

void release_step(void)
{
    mine = any_mode();
    lp_LWLockRelease(&lock, mine, 0, 0);
    PROVE(false, "a release writes the word");
}
