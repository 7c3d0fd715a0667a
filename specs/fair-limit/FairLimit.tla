------------------------------ MODULE FairLimit -----------------------------
(***************************************************************************)
(* The counting variant: the design of lwlock-fair-6.patch, on PostgreSQL  *)
(* 18's lock.  One reader at a time holds the count lock, and counts       *)
(* itself.  The one that reaches the limit sets the fair flag as it        *)
(* releases, and that stays until a writer gets in.                        *)
(*                                                                         *)
(* usagecount is a plain field of its own in the patch.  Here it rides in  *)
(* the word, so a change to it can cost a swap a retry.  A sleeper resets  *)
(* it with no lock, so each access that can race with that is a step.  The *)
(* reset by one who waits for the variable is left out.                    *)
(***************************************************************************)
EXTENDS FairTurn

CONSTANT SharedLimit  \* lwlock_shared_limit
ASSUME SharedLimit > 0

Start == [fair |-> FALSE, countLock |-> FALSE, usagecount |-> 0] @@ FreeWord

Change(b, l, w) == word' = w /\ Become(b, l) /\ UNCHANGED <<queue, waiting, sem, var, strays>>

\* A writer that gets in restarts the count, and so does a locker that is about to sleep.
Decide(b, l) ==
    IF ~Admits(l, word.hasWaiters /\ word.fair)
    THEN IF l.try # "queued" THEN TurnAway(b, l, word)
         ELSE Change(b, [l EXCEPT !.pc = "LWLockAttemptLock: reset", !.seen = FreeWord], word)
    ELSE IF l.mode = "exclusive"
    THEN Admit(b, l, FlipExclusive([word EXCEPT !.fair = FALSE, !.usagecount = 0]), {})
    ELSE IF word.fair \/ word.countLock THEN Admit(b, l, AddShared(word), {})
    ELSE Change(b, [l EXCEPT !.pc = "LWLockAttemptLock: read count", !.holds = "shared",
                             !.seen = FreeWord],
                AddShared([word EXCEPT !.countLock = TRUE]))

\* The holder of the count lock first reads the count, and then releases.
Leave(b, l) ==
    IF "opener" \notin l.marks THEN Release(b, l)
    ELSE IF l.marks = {"opener"}
    THEN Change(b, [l EXCEPT !.marks = {"opener", IF word.usagecount >= SharedLimit
                                                  THEN "enough" ELSE "too few"}], word)
    ELSE ReleaseTo(b, SubShared([word EXCEPT !.countLock = FALSE, !.fair = "enough" \in l.marks]))

Counting(b, otherwise) ==
    LET l == local[b]
    IN  CASE l.pc = "LWLockAttemptLock: reset" -> TurnAway(b, l, [word EXCEPT !.usagecount = 0])
          [] l.pc = "LWLockAttemptLock: read count" ->
                 Change(b, [l EXCEPT !.pc = "LWLockAttemptLock: write count",
                                     !.seen = [Start EXCEPT !.usagecount = word.usagecount]], word)
          [] l.pc = "LWLockAttemptLock: write count" ->
                 Admit(b, l, [word EXCEPT !.usagecount = l.seen.usagecount + 1], {"opener"})
          [] OTHER -> otherwise

\* A reader counts itself only under the count lock, the count never passes the limit, and a writer
\* that gets in opens the lock to readers again.
LimitIsKept ==
    /\ \A b \in Backends : "opener" \in local[b].marks => word.countLock
    /\ word.usagecount \in 0..SharedLimit
    /\ word.exclusive => ~word.fair

VariantStep(b) == Counting(b, FineWith(b, Decide, Leave))
VariantCoarseStep(b) == Counting(b, CoarseWith(b, Decide, Leave))
VariantSpec == InitWith(Start) /\ [][NextWith(VariantStep)]_vars
VariantCoarseSpec == InitWith(Start) /\ [][NextWith(VariantCoarseStep)]_vars
=============================================================================
