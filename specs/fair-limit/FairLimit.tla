------------------------------ MODULE FairLimit -----------------------------
(***************************************************************************)
(* The counting variant: the design of lwlock-fair-6.patch, on PostgreSQL  *)
(* 18's lock.  One reader at a time holds the count lock, and counts       *)
(* itself.  The one that reaches the limit sets the fair flag as it        *)
(* releases, and that stays until a writer gets in.                        *)
(*                                                                         *)
(* usagecount is a plain field of its own in the patch.  Here it rides in  *)
(* the word, and changes with the atomic operation beside it.  Only a      *)
(* sleeper's reset, which takes no lock, is a step of its own.  The reset  *)
(* by one who waits for the variable is left out.                          *)
(***************************************************************************)
EXTENDS FairTurn

CONSTANT SharedLimit  \* lwlock_shared_limit
ASSUME SharedLimit > 0

Start == [fair |-> FALSE, countLock |-> FALSE, usagecount |-> 0] @@ FreeWord

\* A writer that gets in restarts the count, and so does a locker that is about to sleep.
Decide(b, l) ==
    IF ~Admits(l, word.hasWaiters /\ word.fair)
    THEN IF l.try # "queued" THEN TurnAway(b, l, word)
         ELSE /\ Become(b, [l EXCEPT !.pc = "LWLockAttemptLock: reset", !.seen = FreeWord])
              /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>
    ELSE IF l.mode = "exclusive"
    THEN Admit(b, l, FlipExclusive([word EXCEPT !.fair = FALSE, !.usagecount = 0]), {})
    ELSE IF word.fair \/ word.countLock THEN Admit(b, l, AddShared(word), {})
    ELSE Admit(b, l, AddShared([word EXCEPT !.countLock = TRUE, !.usagecount = @ + 1]), {"opener"})

Leave(b, l) ==
    IF "opener" \notin l.marks THEN Release(b, l)
    ELSE ReleaseTo(b, SubShared([word EXCEPT !.countLock = FALSE,
                                             !.fair = word.usagecount >= SharedLimit]))

Counting(b, otherwise) ==
    CASE local[b].pc = "LWLockAttemptLock: reset" -> TurnAway(b, local[b], [word EXCEPT !.usagecount = 0])
      [] OTHER -> otherwise

VariantStep(b) == Counting(b, FineWith(b, Decide, Leave))
VariantCoarseStep(b) == Counting(b, CoarseWith(b, Decide, Leave))
VariantSpec == InitWith(Start) /\ [][NextWith(VariantStep)]_vars
VariantCoarseSpec == InitWith(Start) /\ [][NextWith(VariantCoarseStep)]_vars
=============================================================================
