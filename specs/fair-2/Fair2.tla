-------------------------------- MODULE Fair2 -------------------------------
(***************************************************************************)
(* A reconstruction of fair-2, from its description.  The first reader of  *)
(* a run holds the door: it sets LW_FLAG_FAIR as it releases, and only     *)
(* then do readers queue behind waiters.  The description does not say     *)
(* what clears the flag.  Here it is whoever next takes the free lock.     *)
(***************************************************************************)
EXTENDS FairTurn

Start == [fair |-> FALSE] @@ FreeWord

Decide(b, l) ==
    IF ~Admits(l, word.hasWaiters /\ word.fair) THEN TurnAway(b, l, word)
    ELSE IF word.count > 0 THEN Admit(b, l, Taken(word, l.mode), {})
    ELSE Admit(b, l, Taken([word EXCEPT !.fair = FALSE], l.mode),
               IF l.mode = "shared" THEN {"opener"} ELSE {})

Leave(b, l) ==
    IF "opener" \in l.marks THEN ReleaseTo(b, SubShared([word EXCEPT !.fair = TRUE])) ELSE Release(b, l)

\* While the first reader of a run holds the lock, others may pass the queue.
OpenerHoldsTheDoor == \A b \in Backends : "opener" \in local[b].marks => ~word.fair

VariantStep(b) == FineWith(b, Decide, Leave)
VariantCoarseStep(b) == CoarseWith(b, Decide, Leave)
VariantSpec == InitWith(Start) /\ [][NextWith(VariantStep)]_vars
VariantCoarseSpec == InitWith(Start) /\ [][NextWith(VariantCoarseStep)]_vars
=============================================================================
