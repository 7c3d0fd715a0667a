/*
 * Puts a PostgreSQL tree's sinvaladt.c under the sinval scenarios, by giving it c_ref's calls. The
 * receive loop stands in for sinval.c's. Of `queue`, only the locks and the signals are used.
 */
#include "prelude.h"

#include "subject.h"

#include "server.h"

lp_sinval queue;

#ifdef REAL_SIZE
#define LONGEST_SEND LONGEST_REAL_SEND
#define SEND_BUFFER static /* too large for a stack, and only one backend sends */
#else
#define LONGEST_SEND (2 * LP_SINVAL_RING)
#define SEND_BUFFER
#endif

#ifdef MESSAGES_ARE_WORDS
#define message_for(number) (number)
#define number_in(message) (*(message))
#else
/* Of the kind that has no padding, so that a copy of a part shows. */
static SharedInvalidationMessage message_for(uint32 number)
{
    union {
        uint32 words[sizeof(SharedInvalidationMessage) / sizeof(uint32)];
        SharedInvalidationMessage message;
    } made;

    for (size_t i = 0; i < lengthof(made.words); i++)
        made.words[i] = ~number * 0x01010101;
    made.message.cc.hashValue = number;
    made.message.id = SHAREDINVALSMGR_ID;
    return made.message;
}

static uint32 number_in(const SharedInvalidationMessage *message)
{
    SharedInvalidationMessage whole = message_for(message->cc.hashValue);

    ORACLE(NoLostMessage, !memcmp(message, &whole, sizeof whole),
           "a backend got a message that nobody sent");
    return message->cc.hashValue;
}
#endif

static void attach(int b)
{
#if defined(TREE_HAS_SharedInvalShmemCallbacks)
    run_shmem_callbacks(AS_BACKEND(b, &SharedInvalShmemCallbacks), b == 0);
#elif defined(TREE_HAS_CreateSharedInvalidationState)
    AS_BACKEND(b, CreateSharedInvalidationState, ());
#else
    AS_BACKEND(b, SharedInvalShmemInit, ());
#endif
}

void lp_SharedInvalShmemInit(lp_sinval *unused, int slots)
{
    (void)unused, (void)slots;
    for (int b = 0; b < BACKENDS; b++) {
        engine_act_as(b);
        start_process(b);
        attach(b);
    }
}

bool lp_SharedInvalBackendInit(lp_sinval *unused, bool sendOnly, lp_backend *backends, int me)
{
    (void)unused, (void)backends;
    engine_act_as(me);
    port_store(&queue.slot[me].catchupInterruptPending, false);
    AS_BACKEND(me, SharedInvalBackendInit, (sendOnly));
    IN_NO_STEP(port_store(&signal_slot[me], processes[me].number + 1));
    require_interrupts_allowed();
    return true;
}

void lp_CleanupInvalidationState(lp_sinval *unused, lp_backend *backends, int me)
{
    (void)unused, (void)backends;
    engine_act_as(me);
    run_exit_callbacks(me);
    IN_NO_STEP(port_store(&signal_slot[me], 0));
    require_interrupts_allowed();
}

void lp_SendSharedInvalidMessages(lp_sinval *unused, const lp_sinval_message *messages,
                                  size_t count, const lp_sinval_hooks *hooks, lp_backend *backends,
                                  int me)
{
    SEND_BUFFER SharedInvalidationMessage batch[LONGEST_SEND];

    (void)unused, (void)backends;
    engine_act_as(me);
    callers[me].hooks = hooks;
    ORACLE(Unsupported, count <= LONGEST_SEND, "the send is too long for the harness");
    for (size_t i = 0; i < count; i++)
        batch[i] = message_for((uint32)messages[i]);
    AS_BACKEND(me, SIInsertDataEntries, (batch, (int)count));
    require_interrupts_allowed();
}

bool lp_CatchupInterruptPending(lp_sinval *unused, int me)
{
    (void)unused;
    return port_load_as(&queue.slot[me].catchupInterruptPending, __ATOMIC_ACQUIRE);
}

void lp_ReceiveSharedInvalidMessages(lp_sinval *unused, const lp_sinval_hooks *hooks,
                                     lp_backend *backends, int me)
{
    SharedInvalidationMessage batch[LP_SINVAL_READ_BATCH + 1]; /* with room for one too many */
    int count;

    (void)unused, (void)backends;
    engine_act_as(me);
    callers[me].hooks = hooks;
    do {
        count = AS_BACKEND(me, SIGetDataEntries, (batch, LP_SINVAL_READ_BATCH));
        ORACLE(NoLostMessage, count <= LP_SINVAL_READ_BATCH, "a fetch overran its caller's room");
        if (count < 0)
            hooks->reset(hooks->context, me);
        for (int i = 0; i < count; i++)
            hooks->invalidate(hooks->context, me, number_in(&batch[i]));
    } while (count == LP_SINVAL_READ_BATCH);
    if (port_exchange(&queue.slot[me].catchupInterruptPending, false,
                      ORDER_MODEL(__ATOMIC_ACQUIRE, 0)))
        AS_BACKEND(me, SICleanupQueue, (false, 0));
    require_interrupts_allowed();
}
