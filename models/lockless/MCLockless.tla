----------------------------- MODULE MCLockless -----------------------------
(***************************************************************************)
(* Ways to make the lockless locks' models smaller, and to aim them at one *)
(* fault.                                                                  *)
(***************************************************************************)
EXTENDS LocklessCoarse

\* With no LWLockWaitForVar nobody reads the variable, so one value does for it.
OneValue == {0}

\* For SYMMETRY: states that differ only by the backends' names count as one.
Renamings == Permutations(Backends)

(* In a coarse model, lets a backend that is about to try the lock go next. *)
(* That loses nothing.  The step that brought it there, a call or a return  *)
(* from sleep, is seen by nobody else, and can be put off until then.       *)
Prompt == \A b \in Backends : local[b].pc = "LWLockAttemptLock" => local'[b] # local[b]

(* The rest are constraints.  What TLC finds under one is real, and a pass is only `bounded`. *)

\* Whoever takes the lock keeps it.
NoRelease == \A b \in Backends : local[b].holds # "none" => local'[b].holds # "none"

\* v6 and v1 can leak posts without end, and v6's two walkers can go round a cycle.
FewLeaks == \A b \in Backends : sem[b] + local[b].extra <= 2 /\ Len(local[b].picks) <= 3

\* A backend is overtaken only when idle, holding the lock, asleep, or about to install its ends.
Pauses == {"idle", "LWLockRelease", "PGSemaphoreLock", "LWLockWakeup: CAS"}
FewSwitches == \A b \in Backends : local[b].pc \notin Pauses => local'[b] # local[b]

\* The same, but one locker at a time may also be held up just before its swap.
OneLateLocker ==
    LET trying(locals) == {b \in Backends : locals[b].pc = "LWLockAttemptLock: CAS"}
    IN  /\ \A b \in Backends \ trying(local) : local[b].pc \notin Pauses => local'[b] # local[b]
        /\ Cardinality(trying(local)) > 1 => Cardinality(trying(local')) = 1
=============================================================================
