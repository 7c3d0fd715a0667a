/*
 * Who holds a lock, and what the low end of its word must then be. It is worked out from
 * MAX_BACKENDS and COUNT_BITS, and from none of the library's masks.
 *
 * With LEFTOVERS, failed readers may have left an increment each under a writer.
 */
_Static_assert(LP_MAX_BACKENDS == MAX_BACKENDS, "the library is not at the proof's width");

#define WRITER (UINT64_C(1) << COUNT_BITS)
#define LOW_END(word) ((word) & (2 * WRITER - 1))
#define HIGH_END(word) ((word) & ~(2 * WRITER - 1))

#define NOT_HELD (-1)

static lp_lwlock lock;
static int writes;             /* by the caller */
static int mine = NOT_HELD;    /* or the mode in which the caller holds the lock */
static bool may_have_left_one; /* the caller may have an increment in the word already */
static uint32_t readers, writers, leftovers; /* apart from the caller's hold */

static inline uint64_t low_end_for(int mode)
{
    return readers + leftovers + (mode == LP_SHARED) + (writers + (mode == LP_EXCLUSIVE)) * WRITER;
}

static inline bool exclusion_holds(int mode)
{
    uint32_t all_writers = writers + (mode == LP_EXCLUSIVE);

    return all_writers == 0 || (all_writers == 1 && readers == 0 && mode != LP_SHARED);
}

/* Any word that the other backends could have made, whatever its flags. */
static inline uint64_t any_valid_word(void)
{
    readers = nondet_uint32(), writers = nondet_bool(), leftovers = nondet_uint32();
    GIVEN((uint64_t)readers + writers + leftovers <=
          (uint64_t)MAX_BACKENDS - 1 + (may_have_left_one && writers));
    GIVEN(exclusion_holds(mine));
    GIVEN(leftovers == 0 || (LEFTOVERS && (writers || mine == LP_EXCLUSIVE)));
    return HIGH_END(nondet_uint64()) | low_end_for(mine);
}

static inline lp_mode any_mode(void)
{
    return nondet_bool() ? LP_SHARED : LP_EXCLUSIVE;
}
