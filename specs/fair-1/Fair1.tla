-------------------------------- MODULE Fair1 -------------------------------
(***************************************************************************)
(* A reconstruction of fair-1, from its description: a reader queues if    *)
(* anyone is queued.                                                       *)
(***************************************************************************)
EXTENDS FairTurn

Start == FreeWord

Decide(b, l) ==
    IF Admits(l, word.hasWaiters) THEN Admit(b, l, Taken(word, l.mode), {}) ELSE TurnAway(b, l, word)

\* No reader is turned away for a queue that is empty.  LWLockUpdateVar would break this.
NoPhantomQueue == (word.hasWaiters /\ ~word.locked) => queue # <<>>

VariantStep(b) == FineWith(b, Decide, Release)
VariantCoarseStep(b) == CoarseWith(b, Decide, Release)
VariantSpec == InitWith(Start) /\ [][NextWith(VariantStep)]_vars
VariantCoarseSpec == InitWith(Start) /\ [][NextWith(VariantCoarseStep)]_vars
=============================================================================
