/*
 * Many laps of the ring, one call at a time. Backend 0 sends, and the other two are idle readers.
 *
 * First they read by turns. Then both answer each catch-up signal at once, and neither may be
 * reset. Then the last ignores its signal until it is. Then both answer again. With REAL_SIZE the
 * sizes are those of the code under test, and with TO_WRAPAROUND all this is done again where the
 * counters are rebased.
 */
#include "subject.h"

#ifdef REAL_SIZE
extern const long long subject_ring, subject_wraparound;
#define RING subject_ring
#define LONGEST_SEND LONGEST_REAL_SEND
#else
#define RING LP_SINVAL_RING
#define LONGEST_SEND (2 * RING)
#endif

#define STUCK 2

/* Message n is the number n. A reader's `next` is as far as it has been served. */
static uint32_t sent;
static struct {
    uint32_t next;
    int signals; /* since it last caught up */
    bool stuck, was_reset;
} readers[BACKENDS];

static void got_message(void *context, int me, lp_sinval_message message)
{
    (void)context;
    ORACLE(NoLostMessage, readers[me].next < sent && message == readers[me].next++,
           "a backend got something other than its next message");
}

static void got_reset(void *context, int me)
{
    (void)context;
    ORACLE(ResetOnlyWhenFull, sent - readers[me].next > RING, "a backend was reset with room left");
    ORACLE(LaggardsAreSignalled, readers[me].stuck,
           "a backend that answers every signal was reset");
    readers[me].next = sent;
    readers[me].was_reset = true;
}

static void sent_signal(void *context, int b)
{
    (void)context;
    ORACLE(LaggardsAreSignalled, b > 0 && readers[b].next < sent,
           "a backend with nothing to read was signalled");
    ORACLE(LaggardsAreSignalled, readers[b].signals++ == 0,
           "a backend was signalled twice without catching up");
}

static const lp_sinval_hooks hooks = {got_message, got_reset, sent_signal, 0};

static void send(long long count)
{
    static lp_sinval_message messages[LONGEST_SEND];

    count = count < LONGEST_SEND ? count : LONGEST_SEND;
    for (int i = 0; i < count; i++)
        messages[i] = sent++;
    engine_act_as(0);
    lp_SendSharedInvalidMessages(&queue, messages, (size_t)count, &hooks, NO_BACKENDS, 0);
}

static void receive(int me)
{
    engine_act_as(me);
    readers[me].signals = 0;
    lp_ReceiveSharedInvalidMessages(&queue, &hooks, NO_BACKENDS, me);
    ORACLE(ReceiveCatchesUp, readers[me].next == sent,
           "a receive missed a message that was sent before it");
    ORACLE(LaggardsAreSignalled, !lp_CatchupInterruptPending(&queue, me),
           "a backend that has caught up still has its signal");
}

static bool answer_a_signal(void)
{
    for (int b = 1; b < BACKENDS; b++) {
        if (!readers[b].stuck && lp_CatchupInterruptPending(&queue, b)) {
            receive(b);
            return true;
        }
    }
    return false;
}

/* Sends of varied lengths, so that each threshold is met both exactly and with some to spare. */
static void send_laps(int laps, bool in_step)
{
    for (long long goal = sent + laps * RING, turn = 0; sent < goal; turn++) {
        send(1 + (turn % 3 ? 0 : turn % (RING / 32 + 1)));
        while (answer_a_signal()) {
        }
        ORACLE(LaggardsAreSignalled, !in_step || readers[1].next == readers[2].next,
               "of two backends that were equally far behind, one was left unsignalled");
    }
}

/* The readers take turns, so the ring is never empty, and a rebase finds messages in it. */
static void send_staggered(int laps)
{
    for (int turn = 0; turn < 8 * laps; turn++) {
        send(RING / 8);
        receive(1 + turn % 2);
    }
}

static void catch_up(void)
{
    for (int b = 1; b < BACKENDS; b++)
        receive(b);
    readers[STUCK].stuck = readers[1].stuck = false;
}

static void one_round(void)
{
    for (int b = 1; b < BACKENDS; b++) {
        engine_act_as(b);
        lp_SharedInvalBackendInit(&queue, false, NO_BACKENDS, b);
        readers[b].next = sent;
    }
    send_staggered(4);
    catch_up();
    send_laps(3, true);
    catch_up();

    /* A full ring resets nobody, and one message more does. */
    for (int extra = 0; extra < 2; extra++) {
        readers[STUCK].stuck = true;
        for (long long left = RING + extra; left > 0; left--) {
            send(1);
            answer_a_signal();
        }
        catch_up();
        send_laps(2, false);
        catch_up();
    }
    readers[STUCK].stuck = true;
    send_laps(3, false);
    catch_up();

    /* One call with more than the ring holds. */
    readers[1].stuck = readers[STUCK].stuck = true;
    send(RING + RING / 4);
    catch_up();

    /* Each leaves with a signal outstanding or a reset, which must not outlive it. */
    readers[1].stuck = readers[STUCK].stuck = true;
    send_laps(1, false);
    receive(1);
    send(RING - RING / 8);
    for (int b = 1; b < BACKENDS; b++) {
        engine_act_as(b);
        lp_CleanupInvalidationState(&queue, NO_BACKENDS, b);
        readers[b].stuck = false;
        readers[b].signals = 0;
    }
}

void scenario_setup(void)
{
    _Static_assert(BACKENDS == 3, "a writer and two readers");
    lp_SharedInvalShmemInit(&queue, BACKENDS);
    engine_act_as(0);
    lp_SharedInvalBackendInit(&queue, true, NO_BACKENDS, 0);
    one_round();
#ifdef TO_WRAPAROUND
    /* A wraparound that has overflowed never comes, and the counters then overflow in its place. */
    bool sane = subject_wraparound > 0 && subject_wraparound < INT32_MAX;
    long long period = sane ? subject_wraparound : INT32_MAX;

    for (long long near = ((sent + 2 * RING) / period + 1) * period - 2 * RING; sent < near;)
        send(near - sent < RING / 4 ? near - sent : RING / 4);
#endif
    one_round();
    engine_act_as(0);
    lp_CleanupInvalidationState(&queue, NO_BACKENDS, 0);
}

void scenario_backend(int me)
{
    (void)me;
}

void scenario_finish(void)
{
}

void scenario_stuck(void)
{
}
