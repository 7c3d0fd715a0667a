/* The part of subject.c that disowns locks, and asks which are held. */

#ifdef TREE_HAS_LWLockDisown
void subject_disown(int me, int lock)
{
    AS_BACKEND(me, LWLockDisown, (&locks[lock]));
    track(me, lock, -1);
}

/* Its caller finishes an I/O, which it does in a critical section. */
void subject_release_disowned(int me, int lock, subject_mode mode)
{
    START_CRIT_SECTION();
    AS_BACKEND(me, LWLockReleaseDisowned, (&locks[lock], postgres_mode(mode)));
    END_CRIT_SECTION();
    track(me, lock, 0);
}
#endif

void subject_release_all(int me)
{
    /* Error recovery has zeroed the count by then, and LWLockReleaseAll must leave it so. */
    InterruptHoldoffCount = 0;
    AS_BACKEND(me, LWLockReleaseAll, ());
#ifdef TRACK_HELD_LOCKS
    for (int lock = 0; lock < LOCKS; lock++)
        holds[me][lock] = 0;
#endif
    track(me, 0, 0);
}

#ifdef TREE_HAS_ForEachLWLockHeldByMe
/* Two bits a lock: one for each mode. */
static void note_held(LWLock *lock, LWLockMode mode, void *visited)
{
    ORACLE(HeldLocksAreTracked, lock >= locks && lock < locks + LOCKS,
           "ForEachLWLockHeldByMe visits something that is not a lock");
    *(unsigned *)visited |= 1u << (2 * (lock - locks) + (mode == LW_SHARED));
}
#endif

static void require_any_held(int me, unsigned held, int first, int stride)
{
#ifdef TREE_HAS_LWLockAnyHeldByMe
    bool any = false;

    for (int count = 1, last = first; last < LOCKS; count++, last += stride) {
        any |= held >> last & 1;
        ORACLE(HeldLocksAreTracked,
               AS_BACKEND(me, LWLockAnyHeldByMe, (&locks[first], count, stride * sizeof *locks)) ==
                   any,
               "LWLockAnyHeldByMe gives the wrong answer");
    }
#else
    (void)me, (void)held, (void)first, (void)stride;
#endif
}

void subject_require_held(int me, unsigned held, unsigned shared)
{
    unsigned expected = 0;

    for (int lock = 0; lock < LOCKS; lock++) {
        for (unsigned as_shared = 0; as_shared <= 1; as_shared++) {
            bool is_held = held >> lock & 1 && (shared >> lock & 1) == as_shared;
            LWLockMode mode = as_shared ? LW_SHARED : LW_EXCLUSIVE;

            ORACLE(HeldLocksAreTracked,
                   AS_BACKEND(me, LWLockHeldByMeInMode, (&locks[lock], mode)) == is_held,
                   "LWLockHeldByMeInMode gives the wrong answer");
            expected |= (unsigned)is_held << (2 * lock + as_shared);
        }
        require_any_held(me, held, lock, 1);
        require_any_held(me, held, lock, 2);
    }
#ifdef TREE_HAS_ForEachLWLockHeldByMe
    unsigned visited = 0;

    AS_BACKEND(me, ForEachLWLockHeldByMe, (note_held, &visited));
    ORACLE(HeldLocksAreTracked, visited == expected,
           "ForEachLWLockHeldByMe visits the wrong locks");
#else
    (void)expected;
#endif
}
