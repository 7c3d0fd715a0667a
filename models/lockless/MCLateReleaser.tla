--------------------------- MODULE MCLateReleaser ---------------------------
(***************************************************************************)
(* Constraints that aim the backends at a releaser that is overtaken by    *)
(* the next holder's LWLockUpdateVar.                                      *)
(***************************************************************************)
EXTENDS MCLockless

CONSTANTS Releaser, Updater

\* All ask for the lock exclusive.  These two only ever take it, and the rest only wait for it.
Roles ==
    /\ \A b \in Backends :
           /\ local'[b].mode # "shared"
           /\ IF b \in {Releaser, Updater} THEN waiting'[b] = "no" ELSE local'[b].holds = "none"
    /\ local'[Releaser].call # "LWLockUpdateVar"
    /\ Walking(local[Updater]) => local'[Updater] # local[Updater]

\* Releaser can be held up anywhere.
SlowReleaser ==
    Roles /\ \A b \in Backends \ {Releaser} : local[b].pc \notin Pauses => local'[b] # local[b]

\* Only before it installs its ends.
LateReleaser == Roles /\ FewSwitches

\* And there it stays, which leaves out all that would follow from its stale picks.
NeverInstalls == local[Releaser].pc = "LWLockWakeup: CAS" => local'[Releaser] = local[Releaser]
=============================================================================
