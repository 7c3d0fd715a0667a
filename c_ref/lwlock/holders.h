/*
 * The low end of every lock's word: the count of shared holders, and above it the exclusive bit.
 * A variant may widen the count by defining SHARED_MASK first.
 */
#include "port.h"
#include <lockproof/lwlock.h>

#ifndef SHARED_MASK
#define SHARED_MASK LP_MAX_BACKENDS
#endif
#define ONE_SHARED UINT32_C(1)
#define EXCLUSIVE (SHARED_MASK + 1)
#define LOCK_MASK (SHARED_MASK | EXCLUSIVE)

static inline bool free_for(uint32_t word, lp_mode mode)
{
    return (word & (mode == LP_SHARED ? EXCLUSIVE : LOCK_MASK)) == 0;
}

static inline uint32_t one_holder(lp_mode mode)
{
    return mode == LP_SHARED ? ONE_SHARED : EXCLUSIVE;
}
