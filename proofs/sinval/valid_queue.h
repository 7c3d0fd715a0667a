/*
 * What a valid queue is, and the locks, which stand in for the other backends. While the caller
 * waits for a lock, they may make any valid state that its other lock allows. Whenever it releases
 * one, the state must be valid.
 */
_Static_assert(LP_SINVAL_RING == RING && LP_SINVAL_WRAPAROUND == WRAPAROUND,
               "the library is not at the proof's size");

#define SLOTS LP_SINVAL_SLOTS

/* The caller's slot. An unknown one would make CBMC take the whole queue apart into bytes. */
#define ME 1

/* Nothing defines it, so it starts as anything. */
extern lp_sinval queue;

static __typeof__(*queue.buffer) window[WRITE_QUANTUM]; /* see step_element */

/* The queue as it was when the caller last got a lock. */
static struct {
    int max, next[SLOTS];
    bool live[SLOTS];
} found;

static bool writing;           /* the caller holds the write lock */
static int turns;              /* the times that it has got it */
static int visits;             /* its uses of the ring */
static int cleanups;           /* how many more it may start before the run is ended */
static bool unchecked_release; /* see get_batch_step */

/* Any other cursor may hold any int. */
static bool live(int b)
{
    return queue.slot[b].active && !queue.slot[b].sendOnly && !queue.slot[b].resetState;
}

static bool counters_are_valid(void)
{
    int min = queue.minMsgNum, max = queue.maxMsgNum;

    return 0 <= min && min < WRAPAROUND && min <= max && max <= min + RING;
}

/* A sendOnly backend has no cursor to read from, and only its flag keeps it from trying. */
static bool slot_is_valid(int b)
{
    int next = queue.slot[b].nextMsgNum;

    if (queue.slot[b].active && queue.slot[b].sendOnly)
        return !queue.slot[b].hasMessages;
    return !live(b) || (queue.minMsgNum <= next && next <= queue.maxMsgNum);
}

static void prove_valid(void)
{
    PROVE(counters_are_valid(), "the counters are in range, and at most a ring apart");
    PROVE(queue.slots == SLOTS, "the queue has all its slots");
    for (int b = 0; b < SLOTS; b++)
        PROVE(slot_is_valid(b), "a live cursor is between the counters, and a sender has no flag");
}

static void others_run(void)
{
    if (!writing) {
        queue.minMsgNum = nondet_int(), queue.maxMsgNum = nondet_int();
        queue.nextThreshold = nondet_int();
        GIVEN(counters_are_valid());
    }
    found.max = queue.maxMsgNum;
    for (int b = 0; b < SLOTS; b++) {
        if (!writing && b != ME)
            queue.slot[b].active = nondet_bool(), queue.slot[b].sendOnly = nondet_bool();
        queue.slot[b].nextMsgNum = nondet_int();
        queue.slot[b].resetState = nondet_bool(), queue.slot[b].signaled = nondet_bool();
        queue.slot[b].hasMessages = nondet_bool();
        GIVEN(slot_is_valid(b));
        found.next[b] = queue.slot[b].nextMsgNum, found.live[b] = live(b);
    }
}

static void any_valid_queue(bool joined)
{
    queue.slots = SLOTS;
    queue.msgnumLock = 0;
    queue.slot[ME].active = joined, queue.slot[ME].sendOnly = nondet_bool();
    others_run();
}

void lp_LWLockInitialize(lp_lwlock *lock)
{
    (void)lock;
}

bool lp_LWLockAcquire(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    (void)backends, (void)me;
    if (lock == &queue.readLock && mode == LP_EXCLUSIVE)
        GIVEN(cleanups > 0), cleanups--;
    others_run();
    if (lock == &queue.writeLock)
        writing = true, turns++;
    return true;
}

void lp_LWLockRelease(lp_lwlock *lock, lp_mode mode, lp_backend *backends, int me)
{
    (void)mode, (void)backends, (void)me;
    if (!unchecked_release)
        prove_valid();
    writing &= lock != &queue.writeLock;
}

/* A reader looks at maxMsgNum once. What a writer adds before that, it could have added earlier. */
static void step_before(const void *word)
{
    (void)word;
}

static void step_after(const void *word, uint64_t old)
{
    (void)word, (void)old;
}

static void step_store(const _Atomic uint32_t *word, uint32_t value)
{
    for (int b = 0; b < SLOTS; b++) {
        if (word == &queue.slot[b].hasMessages) {
            queue.slot[b].hasMessages = value;
            return;
        }
        if (word == &queue.slot[b].catchupInterruptPending) {
            queue.slot[b].catchupInterruptPending = value;
            return;
        }
    }
    PROVE(word == &queue.msgnumLock, "an atomic store is to an atomic field");
    queue.msgnumLock = value;
}

/*
 * A writer must visit the ring's places in order from maxMsgNum, and a reader from its cursor. That
 * is proved, so no place comes twice in a call, and a short window can stand for those that come.
 */
static void *step_element(int index)
{
    uint32_t number = (uint32_t)(writing ? found.max : found.next[ME]) + visits;

    PROVE((uint32_t)index == number % RING, "a message lies at the place that its number gives");
    return &window[visits++];
}
