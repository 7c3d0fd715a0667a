-------------------------- MODULE LWLockCoarsening --------------------------
(***************************************************************************)
(* How to read a state of LWLock.tla as a state of LWLockCoarse.tla.  TLC  *)
(* checks that, so read, each fine step is a coarse step or no change.  An *)
(* invariant about holders or the count then carries over from the coarse  *)
(* model.  So does NoLostWakeup for sleepers, as the two states are equal  *)
(* once everyone is idle or asleep.  Progress does not, nor anything about *)
(* the list lock, which the coarse model never holds.                      *)
(*                                                                         *)
(* A critical section counts as done when it has changed the flags.  Until *)
(* then the coarse state keeps the queue as it was.                        *)
(***************************************************************************)
EXTENDS LWLockCoarse

VARIABLE unedited  \* while the list is locked: the queue from before.  It affects no step.
allVars == <<vars, unedited>>

RememberingInit == Init /\ unedited = <<>>
Remember == unedited' = IF ~word'.locked THEN <<>> ELSE IF word.locked THEN unedited ELSE queue

Picking(b) == local[b].pc \in {"LWLockWakeup: read", "LWLockWakeup: CAS"}
Leaving(b) == local[b].pc \in {"LWLockDequeueSelf: read", "LWLockDequeueSelf: clear HAS_WAITERS"}
Posting(b) == local[b].pc = "LWLockWakeup: post"

CoarseWord == [word EXCEPT !.locked = FALSE]
CoarseQueue == IF \E b \in Backends : Picking(b) \/ Leaving(b) THEN unedited ELSE queue

CoarseWaiting == TLCEval([p \in Backends |->
    IF \E b \in Backends : Picking(b) /\ p \in Range(local[b].picks) THEN "queued"
    ELSE IF local[p].pc = "LWLockDequeueSelf: unlock" THEN StopWaiting(p)[p]
    ELSE waiting[p]])

\* A post counts as made once lwWaiting is clear.
CoarseSem == TLCEval([p \in Backends |->
    sem[p] + Cardinality({b \in Backends : Posting(b) /\ Head(local[b].picks) = p})])

CoarseLocal == TLCEval([b \in Backends |->
    LET l == [local[b] EXCEPT !.seen = FreeWord]
    IN  CASE l.pc = "LWLockAttemptLock: CAS" -> Goto(l, "LWLockAttemptLock")
          [] l.pc = "LWLockQueueSelf: set HAS_WAITERS" -> Goto(l, "LWLockQueueSelf")
          [] l.pc = "LWLockQueueSelf: unlock" -> Queued(l)
          [] Leaving(b) -> Goto(l, "LWLockDequeueSelf")
          [] l.pc = "LWLockDequeueSelf: unlock" -> Dequeued(b, l)
          [] Picking(b) -> [l EXCEPT !.pc = "LWLockWakeup", !.picks = <<>>]
          [] l.pc \in {"LWLockUpdateVar: unlock", "LWLockWakeup: unlock"} -> PostPicks(l)
          [] Posting(b) -> NextPick(l)
          [] OTHER -> l])
=============================================================================
