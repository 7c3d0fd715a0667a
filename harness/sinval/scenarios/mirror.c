/* Each backend makes any call that its roles allow, as specs/sinval/SinvalMirror.tla has it. */
#include "subject.h"

#include <string.h>

/* The file in views/ that was compiled with the queue defines this. */
void view_queue(void);

static const char *const names[] = {"b0", "b1", "b2", "b3", "b4", "b5", "b6", "b7"},
                         *const numbers[] = {"0", "1", "2", "3", "4", "5", "6", "7"};
_Static_assert(MODEL_BACKENDS <= 8 && MODEL_SERIALS <= 8 && MODEL_LONGEST_SEND < 8,
               "too few names");

#define AMONG(set, b) (strstr(set, names[b]) != NULL)

/* A writer chooses its messages before it gets its turn, so only a lone one knows their serials. */
#define SERIALS (sizeof MODEL_WRITERS == sizeof "b0" ? MODEL_SERIALS : 1)

static int serial;
static bool absent[BACKENDS];
static const char *last_got[BACKENDS];

static void got_message(void *context, int me, lp_sinval_message message)
{
    (void)context;
    last_got[me] = message < SERIALS ? numbers[message] : "garbage";
}

static void got_reset(void *context, int me)
{
    (void)context;
    last_got[me] = "a reset";
}

static const lp_sinval_hooks hooks = {got_message, got_reset, NULL, NULL};

static __attribute__((noinline)) void send(int me, int count)
{
    lp_sinval_message messages[MODEL_LONGEST_SEND];

    for (int i = 0; i < MODEL_LONGEST_SEND; i++)
        messages[i] = (lp_sinval_message)(serial + i) % SERIALS;
    serial = (serial + count) % SERIALS;
    lp_SendSharedInvalidMessages(&queue, messages, (size_t)count, &hooks, NO_BACKENDS, me);
}

/* In the spec this is one step, under the write lock. */
static void come_or_go(int me)
{
    do
        engine_choose(1);
    while (queue.writeLock.state);
    if (absent[me])
        ENGINE_AT_ONCE(
            lp_SharedInvalBackendInit(&queue, !AMONG(MODEL_READERS, me), NO_BACKENDS, me));
    else
        ENGINE_AT_ONCE(lp_CleanupInvalidationState(&queue, NO_BACKENDS, me));
    absent[me] = !absent[me];
}

#define CALLS(name, argument) engine_event("b%d calls %s(%s)", me, name, argument)

/* Returns false if the choice fell on a call that this backend may not make. */
static __attribute__((noinline)) bool call(int me, int choice)
{
    if (choice == 0 && AMONG(MODEL_TRANSIENT, me)) {
        CALLS(absent[me] ? "SharedInvalBackendInit" : "CleanupInvalidationState", "");
        come_or_go(me);
    } else if (choice == 1 && !absent[me] && AMONG(MODEL_READERS, me) && !AMONG(MODEL_STUCK, me)) {
        CALLS("ReceiveSharedInvalidMessages", "");
        lp_ReceiveSharedInvalidMessages(&queue, &hooks, NO_BACKENDS, me);
    } else if (choice > 1 && !absent[me] && AMONG(MODEL_WRITERS, me)) {
        CALLS("SendSharedInvalidMessages", numbers[choice - 1]);
        send(me, choice - 1);
    } else {
        return false;
    }
    engine_choose(1); /* the report is a step of its own */
    engine_event("b%d returns, having last got %s", me, last_got[me] ? last_got[me] : "nothing",
                 "");
    last_got[me] = NULL;
    return true;
}

void scenario_backend(int me)
{
    for (int made = 0; me < MODEL_BACKENDS && (MODEL_ROUNDS == 0 || made < MODEL_ROUNDS);)
        made += call(me, engine_choose(2 + MODEL_LONGEST_SEND)) && MODEL_ROUNDS > 0;
}

void scenario_setup(void)
{
    lp_SharedInvalShmemInit(&queue, BACKENDS);
    for (int b = 0; b < MODEL_BACKENDS; b++)
        lp_SharedInvalBackendInit(&queue, !AMONG(MODEL_READERS, b), NO_BACKENDS, b);
}

void scenario_show(void)
{
    view_queue();
}

/* A comparison judges no run by how it ends. */
void scenario_finish(void)
{
}

void scenario_stuck(void)
{
}
