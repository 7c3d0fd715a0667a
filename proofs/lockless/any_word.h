/*
 * The 64-bit word at its real widths: any count, and any backends at the queue's ends. The other
 * backends may change it in any valid way before each atomic operation, up to the caller's write.
 */
#include "../lwlock/valid_word.h"

static void step_before(const void *word)
{
    if (word != &lock.state64 || writes > 0)
        return;
    lock.state64 = any_valid_word();
    GIVEN((head_of(lock.state64) == NOBODY) == (tail_of(lock.state64) == NOBODY));
}
