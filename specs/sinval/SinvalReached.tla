---------------------------- MODULE SinvalReached ----------------------------
(***************************************************************************)
(* These are meant to fail.  Each counterexample shows that the spec gets  *)
(* to one of the things that the other properties are about.               *)
(***************************************************************************)
EXTENDS SinvalSignals

\* No backend is ever reset while another is spared.
NeverResets == Tracked(Now) # {} => \A b \in Backends : ~slot[b].resetState

\* No signal ever arrives.
NeverSignals == \A b \in Backends : ~local[b].pending

\* A reader's cleanup never signals another reader.
NeverHandsOver ==
    [][\A b \in Readers : (HandingOver(b) /\ ~HandingOver(b)') => NewlySignalled \subseteq {b}]_vars

\* The counters are never rebased under a backend that has messages to read.
NeverWraps ==
    [][seg'.maxMsgNum < seg.maxMsgNum =>
           \A b \in Tracked(Now) : Lag(Now, b) = 0 \/ slot'[b].resetState]_vars
=============================================================================
