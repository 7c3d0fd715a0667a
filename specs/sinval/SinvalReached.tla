---------------------------- MODULE SinvalReached ----------------------------
(***************************************************************************)
(* These are meant to fail.  Each counterexample shows that the spec gets  *)
(* to one of the things that the other properties are about.               *)
(***************************************************************************)
EXTENDS SinvalSignals

\* No cleanup resets one backend and spares another.
NeverResets ==
    [][\A a, b \in Tracked(Now) : slot'[a].resetState = slot'[b].resetState]_vars

\* No signal ever arrives.
NeverSignals == \A b \in Backends : ~local[b].pending

\* A reader that has caught up never signals another.
NeverHandsOver ==
    [][\A b \in Tracked(Now) :
           (Lag(Now, b) = 0 /\ HandingOver(b) /\ ~HandingOver(b)') => NewlySignalled = {}]_vars

\* The counters are never rebased under a backend that has messages to read.
NeverWraps ==
    [][seg'.maxMsgNum < seg.maxMsgNum =>
           \A b \in Tracked(Now) : Lag(Now, b) = 0 \/ slot'[b].resetState]_vars
=============================================================================
