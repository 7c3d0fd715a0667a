/*
 * Plays one sinval case in a single thread, at PostgreSQL's sizes: sinval_cases NAME.
 *
 * The cases about signals replay what TLC finds with a ring of a few messages. Backend 0 only
 * sends, and the others only read.
 */
#include <lockproof/sinval.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BACKENDS 13
#define HALF (LP_SINVAL_RING / 2)
#define QUANTUM (LP_SINVAL_RING / 16)

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

static lp_backend backends[BACKENDS];
static lp_sinval *queue;
static lp_sinval_message sent, next[BACKENDS];
static int resets[BACKENDS], signals[BACKENDS], all_signals;
static void (*in_next_hook)(void);

static void invalidate(void *context, int me, lp_sinval_message message)
{
    void (*action)(void) = in_next_hook;

    (void)context;
    CHECK(message == next[me]++);
    in_next_hook = NULL;
    if (action)
        action();
}

static void reset(void *context, int me)
{
    (void)context;
    resets[me]++;
    next[me] = sent;
}

static void wake(void *context, int backend)
{
    (void)context;
    signals[backend]++;
    all_signals++;
}

static const lp_sinval_hooks hooks = {invalidate, reset, wake, NULL};

static void send(int count)
{
    for (; count > 0; count--, sent++)
        lp_SendSharedInvalidMessages(queue, &sent, 1, &hooks, backends, 0);
}

static void receive(int me)
{
    lp_ReceiveSharedInvalidMessages(queue, &hooks, backends, me);
}

static void join(int readers)
{
    for (int b = 0; b <= readers; b++)
        CHECK(lp_SharedInvalBackendInit(queue, b == 0, backends, b));
}

static void refusals(void)
{
    CHECK(lp_SharedInvalShmemSize(0) == 0 && lp_SharedInvalShmemSize(-1) == 0);
    CHECK(lp_SharedInvalShmemSize(LP_MAX_BACKENDS + 1) == 0);
    CHECK(!lp_SharedInvalBackendInit(queue, false, backends, -1));
    CHECK(!lp_SharedInvalBackendInit(queue, false, backends, BACKENDS));
    join(1);
    send(3);
    CHECK(!lp_SharedInvalBackendInit(queue, false, backends, 1));
    lp_SendSharedInvalidMessages(queue, NULL, 0, &hooks, backends, 0);
    receive(0);
    receive(1);
    CHECK(next[0] == 0 && next[1] == 3);
}

static void reset_at_the_brim(void)
{
    join(3);
    send(1);
    receive(3);
    send(LP_SINVAL_RING - 1);
    receive(1);
    send(1);
    for (int b = 1; b <= 3; b++) {
        receive(b);
        CHECK(next[b] == sent && resets[b] == (b == 2));
    }
}

static void receive_again(void)
{
    send(1);
    receive(1);
    CHECK(next[1] == sent);
}

static void nested_receive(void)
{
    join(1);
    send(LP_SINVAL_READ_BATCH + 5);
    in_next_hook = receive_again;
    receive(1);
    CHECK(next[1] == sent && !in_next_hook);
}

static void chain(void)
{
    join(BACKENDS - 1);
    send(HALF + QUANTUM + 1);
    for (int b = 1; b < BACKENDS; b++) {
        CHECK(all_signals == b && lp_CatchupInterruptPending(queue, b));
        receive(b);
        CHECK(next[b] == sent && !lp_CatchupInterruptPending(queue, b));
    }
}

static void no_chain_starts(void)
{
    join(1);
    send(HALF + QUANTUM);
    CHECK(all_signals == 0);
    send(1);
    CHECK(all_signals == 1);
}

static void many_signals_at_once(void)
{
    join(BACKENDS - 1);
    send(LP_SINVAL_RING + 1);
    CHECK(all_signals == 7);
    for (int b = 1; b < BACKENDS; b++) {
        CHECK(lp_CatchupInterruptPending(queue, b) == (b <= 7));
        receive(b);
        CHECK(resets[b] == 1);
    }
}

static void send_until_signalled(void)
{
    while (all_signals == 0)
        send(1);
}

static void swallowed_signal(void)
{
    join(1);
    send(1);
    in_next_hook = send_until_signalled;
    receive(1);
    CHECK(sent - next[1] > HALF && !lp_CatchupInterruptPending(queue, 1));
    send(HALF);
    CHECK(signals[1] == 1);
    receive(1);
    CHECK(resets[1] == 1);
}

/* For a build with a small LP_SINVAL_WRAPAROUND: a stuck reader sits through many of them. */
static void wraparound(void)
{
    join(2);
    for (int i = 0; i < 100; i++) {
        send(1000);
        receive(1);
    }
    CHECK(next[1] == sent && resets[1] == 0 && queue->maxMsgNum < 3 * LP_SINVAL_RING);
    CHECK(queue->slot[0].nextMsgNum == 0 && queue->slot[2].nextMsgNum == 0);
    receive(2);
    send(1);
    receive(2);
    CHECK(next[2] == sent && resets[2] == 1);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } cases[] = {
        {"refusals", refusals},
        {"reset-at-the-brim", reset_at_the_brim},
        {"nested-receive", nested_receive},
        {"chain", chain},
        {"no-chain-starts", no_chain_starts},
        {"many-signals-at-once", many_signals_at_once},
        {"swallowed-signal", swallowed_signal},
        {"wraparound", wraparound},
    };

    CHECK(argc == 2 && (queue = malloc(lp_SharedInvalShmemSize(BACKENDS))));
    lp_SharedInvalShmemInit(queue, BACKENDS);
    for (int b = 0; b < BACKENDS; b++)
        CHECK(lp_BackendInitialize(&backends[b]) == 0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].play();
            return 0;
        }
    }
    return 2;
}
