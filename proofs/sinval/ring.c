/* The ring at its real size. Each proof makes one call, from any valid queue. */
#include "valid_queue.h"

/* The library only copies messages, so it is enough that they differ. */
#define MESSAGE(i) ((lp_sinval_message)(i) + 1)

/* Each round of a fetch's loop adds much to the cost of comparing its cursor with the counters. */
#define SHORT_FETCH 4

static int any_from(int low, int high)
{
    int value = nondet_int();

    GIVEN(low <= value && value <= high);
    return value;
}

static void prove_cursors_kept(void)
{
    int shift = queue.maxMsgNum == found.max ? 0 : WRAPAROUND;

    _Static_assert(WRAPAROUND % RING == 0, "a rebase would move the messages");
    PROVE(visits == 0, "a cleanup leaves the messages alone");
    PROVE(queue.maxMsgNum == found.max - shift, "a cleanup only rebases maxMsgNum");
    for (int b = 0; b < SLOTS; b++) {
        PROVE(live(b) ? found.live[b] : !found.live[b] || queue.slot[b].resetState,
              "only a reset ends a cursor's life, and nothing revives it");
        if (live(b))
            PROVE(queue.slot[b].nextMsgNum == found.next[b] - shift, "a live cursor moves with it");
    }
}

/* A writer that signals comes back. Its second cleanup would start as its first can. */
void reserve_step(void)
{
    const lp_sinval_hooks hooks = {0};
    int wanted = any_from(1, WRITE_QUANTUM);

    any_valid_queue(true);
    cleanups = 1;
    SIInsertDataEntries_reserve(&queue, wanted, &hooks, 0, ME);
    PROVE(writing && !cleanup_due(&queue, wanted), "it ends with the lock, and no cleanup due");
    prove_cursors_kept();
    WITNESS(turns == 2, "a writer signals, and comes back");
    WITNESS(queue.maxMsgNum < found.max && found.live[0] && !live(0) && live(2),
            "it rebases, resets one backend and spares another");
}

/* The rest of a send, from wherever reserve_step can end: any valid queue with no cleanup due. */
void insert_step(void)
{
    lp_sinval_message batch[WRITE_QUANTUM];
    const lp_sinval_hooks hooks = {0};
    int count = any_from(1, WRITE_QUANTUM);

    for (int i = 0; i < WRITE_QUANTUM; i++)
        batch[i] = MESSAGE(i);
    any_valid_queue(true);
    SIInsertDataEntries(&queue, batch, count, &hooks, 0, ME);

    /* The queue is valid, so no live cursor is far enough behind to need what the batch covers. */
    PROVE(visits == count, "it stores no more than the batch");
    for (int i = 0; i < count; i++)
        PROVE(window[i].message == MESSAGE(i), "it stores the batch in order");
    PROVE(queue.maxMsgNum == found.max + count, "maxMsgNum is just past the batch");
    for (int b = 0; b < SLOTS; b++)
        PROVE(live(b) == found.live[b] && queue.slot[b].nextMsgNum == found.next[b],
              "the cursors are as they were");
    WITNESS(count == 64 && found.max < WRAPAROUND && queue.maxMsgNum > WRAPAROUND,
            "a full batch goes across the ring's end, and past the wraparound");
    WITNESS(queue.maxMsgNum == WRAPAROUND + RING - 1, "maxMsgNum is at its highest");
}

/* As a reader runs it, to pass on its signal. */
void cleanup_step(void)
{
    any_valid_queue(true);
    cleanups = 1;
    lp_LWLockAcquire(&queue.writeLock, LP_EXCLUSIVE, 0, ME);

    int laggard = SICleanupQueue(&queue, 0, 0, ME);

    prove_cursors_kept();
    WITNESS(queue.maxMsgNum < found.max && laggard == 0 && found.next[2] == INT32_MIN,
            "it rebases and signals, beside a dead cursor that could go no lower");
}

/* Returns what the fetch did, and proves that the messages came in order. */
static int fetch(int room)
{
    lp_sinval_message got[LP_SINVAL_READ_BATCH] = {0};

    for (int i = 0; i < LP_SINVAL_READ_BATCH; i++)
        window[i].message = MESSAGE(i);

    int count = lp_SIGetDataEntries(&queue, got, room, 0, ME);

    PROVE(count <= room && visits == (count < 0 ? 0 : count), "it counts what it reads");
    for (int i = 0; i < visits; i++)
        PROVE(got[i] == MESSAGE(i), "it gets the messages in order");
    return count;
}

void get_step(void)
{
    int room = any_from(0, SHORT_FETCH);

    any_valid_queue(true);

    bool flagged = queue.slot[ME].hasMessages;
    int count = fetch(room);
    int first = found.next[ME], next = queue.slot[ME].nextMsgNum;

    if (!flagged) {
        PROVE(count == 0 && next == first, "without its flag, a backend stays where it is");
    } else if (!found.live[ME]) {
        PROVE(count == LP_SINVAL_RESET && live(ME) && next == found.max,
              "a backend that was reset is told, and goes on from maxMsgNum");
    } else {
        PROVE(count == room || next == found.max, "it gets all that there is room for");
        PROVE(count >= 0 && next == first + count, "its cursor moves as far");
    }
    WITNESS(count == SHORT_FETCH && first < WRAPAROUND && next > WRAPAROUND,
            "a fetch goes across the ring's end, and past the wraparound");
    WITNESS(count == LP_SINVAL_RESET && first == INT32_MAX, "a reset replaces a dead cursor");
}

/* A whole batch: its bounds, its arithmetic and its messages, but not where the cursor ends. */
void get_batch_step(void)
{
    any_valid_queue(true);
    unchecked_release = true;

    int count = fetch(any_from(0, LP_SINVAL_READ_BATCH));

    WITNESS(count == 32 && found.next[ME] == WRAPAROUND - 1,
            "a full batch is read across the ring's end, and past the wraparound");
}

/* Making a queue, joining it, and leaving it. */
void members_step(void)
{
    int which = any_from(0, 2);

    if (which == 0) {
        lp_SharedInvalShmemInit(&queue, SLOTS);
    } else if (which == 1) {
        any_valid_queue(nondet_bool());
        if (lp_SharedInvalBackendInit(&queue, nondet_bool(), 0, ME))
            PROVE(queue.slot[ME].nextMsgNum == queue.maxMsgNum, "a new backend is owed nothing");
    } else {
        any_valid_queue(true);
        lp_CleanupInvalidationState(&queue, 0, ME);
    }
    prove_valid();
    WITNESS(which == 0, "a queue is made");
    WITNESS(which == 1 && !found.live[ME] && live(ME) && found.max > WRAPAROUND,
            "a backend joins past the wraparound");
    WITNESS(which == 2 && found.live[ME] && !live(ME), "a reader leaves");
}
