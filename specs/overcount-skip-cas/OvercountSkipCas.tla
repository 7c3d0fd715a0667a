-------------------------- MODULE OvercountSkipCas --------------------------
(***************************************************************************)
(* A reconstruction: the thread proposes this and does not show its code.  *)
(* The stock lock, but an attempt that sees the lock held gives up without *)
(* the compare-and-swap, in either mode.  That swap is also a barrier,     *)
(* which only the C checks can miss: TLC sees no weak memory.              *)
(***************************************************************************)
EXTENDS LWLockCoarse

SeesHeld(l) ==
    l.pc \in {"LWLockAttemptLock", "LWLockAttemptLock: CAS"} /\ ~FreeFor(word, l.mode)

GiveUp(b, l) == Become(b, Refused(l)) /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>

SkipCasStep(b) == IF SeesHeld(local[b]) THEN GiveUp(b, local[b]) ELSE Step(b)
SkipCasSpec == Init /\ [][NextWith(SkipCasStep)]_vars
=============================================================================
