/*
 * Every slot is taken, the auxiliary ones too, and one backend is spare. Then the owners of the
 * first, the last and a middle slot leave in turn. Each time the others must still be served, and
 * the one that was spare takes the slot, with its transaction ids.
 */
#include "slots.h"

bool subject_skip_to_transaction_id(LocalTransactionId next);

static int owner[BACKENDS - 1];

/* Enough are sent for signals, or for resets too. */
static void serve_all(int sender, int messages)
{
    for (int i = 0; i < messages; i++)
        send(sender, 1);
    for (int slot = 0; slot < SLOTS; slot++) {
        look_up(sender, slot, owner[slot], owner[slot]);
        if (owner[slot] != VACANT) {
            receive_after_sends(owner[slot]);
            take_id(owner[slot]);
        }
    }
    look_up(sender, -1, VACANT, VACANT);
    look_up(sender, SLOTS, VACANT, VACANT);
}

static void wrap_ids_round(int me)
{
    LocalTransactionId last = 0;

    engine_act_as(me);
    if (!subject_skip_to_transaction_id(UINT32_MAX - 1))
        return;
    for (int i = 0; i < 4; i++) {
        LocalTransactionId id = GetNextLocalTransactionId();

        ORACLE(IdsAreFresh, LocalTransactionIdIsValid(id) && id != last,
               "where the ids wrap round, one is invalid or comes twice");
        last = id;
    }
}

void scenario_setup(void)
{
    int spare = BACKENDS - 1;

    MaxBackends = spare - EXTRA_SLOTS;
    ORACLE(Unsupported, MaxBackends > 0, "the harness has too few auxiliary processes");
    start_queue();
    for (int slot = 0; slot < SLOTS; slot++)
        join_in(owner[slot] = slot, slot, false);
    serve_all(SLOTS - 1, 1);
    serve_all(0, LP_SINVAL_RING);
    serve_all(SLOTS - 1, LP_SINVAL_RING + 1);
    for (int turn = 0; turn < 3; turn++) {
        int slot = (int[]){0, SLOTS - 1, SLOTS / 2}[turn], leaver = owner[slot];

        for (int i = 0; i < 9; i++)
            take_id(leaver);
        leave(leaver);
        owner[slot] = VACANT;
        serve_all(1, LP_SINVAL_RING);
        join_in(owner[slot] = spare, slot, false);
        spare = leaver;
        serve_all(1, 2);
    }
    wrap_ids_round(owner[0]);
    for (int slot = 0; slot < SLOTS; slot++)
        leave(owner[slot]);
}

void scenario_backend(int me)
{
    (void)me;
}

void scenario_finish(void)
{
}
