----------------------------- MODULE FairHandoff ----------------------------
(***************************************************************************)
(* A lock in which no LWLockAcquire starves, by two rules.  No locker      *)
(* passes a queue, in either mode.  And a wakeup pass takes the lock on    *)
(* behalf of those whom it wakes, so that nobody can slip in before them.  *)
(*                                                                         *)
(* Lockers join at the tail, and a pass on a free lock always serves the   *)
(* first of them.  So a locker with k ahead of it is in after at most k +  *)
(* 1 such passes, whatever the number of backends.                         *)
(***************************************************************************)
EXTENDS LWLockCoarse

Start == FreeWord

Just(b, l) == Become(b, l) /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>

Decide(b, l) == IF word.hasWaiters THEN Just(b, Refused(l)) ELSE Attempt_Decide(b, l)

\* In place of a second attempt: the last holder may have left before b was on the queue.
Nudge(b, l) ==
    Just(b, IF WakeupDue(word) THEN [l EXCEPT !.pc = "LWLockWakeup", !.resume = "LWLockAcquire: sleep"]
            ELSE Refused(l))

\* The word after a pass, with a hold for each locker picked.  RELEASE_OK stays set.
Handed(picks, rest) ==
    LET picked(mode) == {p \in Range(picks) : WaitMode(p) = mode}
    IN  [AfterPass(picks, rest) EXCEPT !.releaseOk = TRUE,
                                       !.count = @ + Cardinality(picked("shared")),
                                       !.exclusive = @ \/ picked("exclusive") # {}]

\* A pass leaves a held lock alone: its holder's release will run another.
Pass_Lock(b, l) ==
    IF FreeFor(word, "exclusive") THEN Step(b) ELSE LockAndPick(b, l, <<>>, "LWLockWakeup: unlock")
Pass_Cas(b, l) ==
    /\ word' = Handed(l.picks, queue)
    /\ Become(b, PostPicks([l EXCEPT !.seen = FreeWord]))
    /\ UNCHANGED <<queue, waiting, sem, var, strays>>
Pass_Whole(b, l) ==
    IF FreeFor(word, "exclusive") THEN Pick(b, l, WakeupPicks) /\ word' = Handed(WakeupPicks, queue')
    ELSE Just(b, Resume(l))

\* A locker that was handed the lock counts as its holder from when it wakes.
Handoff(b, otherwise) ==
    LET l == local[b]
    IN  CASE l.pc = "LWLockAttemptLock" /\ l.try = "woken" -> Just(b, Granted(l))
          [] l.pc = "LWLockAttemptLock" /\ l.try = "queued" -> Nudge(b, l)
          [] l.pc = "LWLockAcquire: sleep" -> Just(b, Refused(l))
          [] OTHER -> otherwise

VariantStep(b) ==
    LET l == local[b]
    IN  Handoff(b, CASE l.pc = "LWLockAttemptLock: CAS" /\ word = l.seen -> Decide(b, l)
                     [] l.pc = "LWLockWakeup" -> Pass_Lock(b, l)
                     [] l.pc = "LWLockWakeup: unlock" -> UnlockThen(b, Resume(l))
                     [] l.pc = "LWLockWakeup: CAS" /\ word = l.seen -> Pass_Cas(b, l)
                     [] OTHER -> Step(b))
VariantCoarseStep(b) ==
    LET l == local[b]
    IN  Handoff(b, CASE l.pc = "LWLockAttemptLock" -> Decide(b, l)
                     [] l.pc = "LWLockWakeup" -> Pass_Whole(b, l)
                     [] OTHER -> CoarseStep(b))
VariantSpec == InitWith(Start) /\ [][NextWith(VariantStep)]_vars
VariantCoarseSpec == InitWith(Start) /\ [][NextWith(VariantCoarseStep)]_vars
=============================================================================
