----------------------------- MODULE LocklessAba ----------------------------
(***************************************************************************)
(* Whether a swap can succeed on a head and tail that left and came back.  *)
(* This adds bookkeeping to any version of the lock, and changes none of   *)
(* its steps.                                                              *)
(***************************************************************************)
EXTENDS LocklessProperties

VARIABLE overtaken  \* the backends under whom the queue's ends have changed since they read them
abaVars == <<locklessVars, overtaken>>

Swapping(l) ==
    \/ Walking(l)
    \/ l.pc \in {"LWLockAttemptLock: CAS", "LWLockRelease: CAS", "LWLockConflictsWithVar: CAS"}

\* Of a backend's own steps, only a visit to a waiter neither reads the word nor swaps it.
StillExpects(b) == Swapping(local[b]) /\ (local'[b] = local[b] \/ local[b].pc = "LWLockWakeup: walk")

AbaInit == LocklessInit /\ overtaken = {}
Watch == overtaken' = {b \in Backends : StillExpects(b) /\ (b \in overtaken \/ Ends(word') # Ends(word))}

\* Those whose next step is a swap that will succeed, on a queue that is not the one they saw.
Fooled ==
    {b \in overtaken : local[b].pc # "LWLockWakeup: walk" /\ local[b].seen = word /\ word.head # Nobody}

\* No swap succeeds on a head and tail that left and came back.
NoAba == Fooled = {}

\* No walker's swap does.
NoAbaForWalkers == \A b \in Fooled : ~Walking(local[b])

\* If a walker's does, it still installs the ends of those whom it has not picked.
AbaLosesNobody ==
    \A b \in Fooled : Walking(local[b]) => local[b].walk.new = EndsOf(Without(Range(local[b].picks)))
=============================================================================
