--------------------------- MODULE LocklessCoarse ---------------------------
(***************************************************************************)
(* The lockless lock in longer steps, for four backends.  These become one *)
(* step each: the loop that takes the lock or joins the queue, the loop    *)
(* that frees it, and clearing a sleeper's flag with its post.  A woken    *)
(* backend's slot is wiped, so that it splits no states.  The walk, its    *)
(* retries and the late link stay as they are.                             *)
(*                                                                         *)
(* TLC checks at small sizes that this loses no behaviour.  That is not so *)
(* for v6 with LWLockUpdateVar, where a second walker can read a woken     *)
(* backend's slot.                                                         *)
(***************************************************************************)
EXTENDS LocklessProperties

LocklessWakeup_One(b, l) ==
    LET pick == Head(l.picks)
    IN  /\ waiting' = [waiting EXCEPT ![pick] = "no"]
        /\ Post(pick)
        /\ link' = [link EXCEPT ![pick] = Nobody]
        /\ waitMode' = [waitMode EXCEPT ![pick] = "none"]
        /\ Become(b, NextPick(l))
        /\ UNCHANGED <<word, queue, var, strays>>

\* b's coarse step, given its fine one, and the first step of its release.
Coarsened(b, fine, release) ==
    CASE local[b].pc = "LWLockAttemptLock" -> LocklessAttempt_Decide(b, local[b])
      [] local[b].pc = "LWLockRelease" -> release
      [] local[b].pc = "LWLockWakeup: clear lwWaiting" -> LocklessWakeup_One(b, local[b])
      [] OTHER -> fine

LocklessCoarseStep(b) == Coarsened(b, LocklessStep(b), LocklessReleaseTo(b, Freed(local[b])))
LocklessCoarseSpec == LocklessInit /\ [][LocklessNext(LocklessCoarseStep)]_locklessVars
FairLocklessCoarseSpec ==
    LocklessCoarseSpec /\ \A b \in Backends : WF_locklessVars(LocklessCoarseStep(b))

-----------------------------------------------------------------------------
(* How to read a fine state as a coarse one.  Inside either loop a backend *)
(* has yet to start it, and a post counts as made once the flag is clear.  *)

Posting(b) == local[b].pc = "LWLockWakeup: post"
CoarseSem == TLCEval([p \in Backends |->
    sem[p] + Cardinality({b \in Backends : Posting(b) /\ Head(local[b].picks) = p})])

Wiped(field) == TLCEval([b \in Backends |-> IF waiting[b] = "no" THEN "none" ELSE field[b]])

Restarted(l) ==
    CASE l.pc \in {"LWLockAttemptLock: reread", "LWLockAttemptLock: last reread",
                   "LWLockAttemptLock: CAS"} -> Goto(Forget(l), "LWLockAttemptLock")
      [] l.pc = "LWLockWakeup: post" -> NextPick(l)
      [] OTHER -> l
CoarseLocal == TLCEval([b \in Backends |->
    LET l == local[b]
    IN  IF l.pc # "LWLockRelease: CAS" THEN Restarted(l)
        ELSE [Forget(l) EXCEPT !.pc = "LWLockRelease",
                               !.call = IF @ = "LWLockRelease" THEN "none" ELSE @]])
=============================================================================
