---------------------------- MODULE LWLockNesting ---------------------------
(***************************************************************************)
(* A backend that takes the lock shared while it holds it shared.  It is   *)
(* played by two: Inner runs only while Outer is in a shared critical      *)
(* section.                                                                *)
(***************************************************************************)
EXTENDS LWLockCoarse

CONSTANTS Outer, Inner
ASSUME {Outer, Inner} \subseteq Backends /\ Outer # Inner

Nested ==
    local'[Inner] # Idle => /\ local'[Inner].mode # "exclusive"
                            /\ local'[Outer].pc = "LWLockRelease" /\ local'[Outer].holds = "shared"

\* The second acquire is never left asleep with nobody but its own backend to wake it.
SharedTwiceReturns ==
    ~(Asleep(Inner) /\ \A b \in Backends \ {Outer} : local[b].pc = "idle" \/ Stuck(b))
=============================================================================
