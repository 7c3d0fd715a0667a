--------------------------- MODULE SinvalBroadcast ---------------------------
(***************************************************************************)
(* The design that the rewrite replaced: when the queue is filling, signal *)
(* everyone, and when it overflows, reset everyone.                        *)
(*                                                                         *)
(* This is a reconstruction from the first message of Tom Lane's thread    *)
(* "Rewrite sinval messaging to reduce contention".  Only those two        *)
(* policies are put back.  The locks, batches and thresholds are today's,  *)
(* so that any difference in a verdict is due to the policies.             *)
(***************************************************************************)
EXTENDS SinvalSignals

Everyone(s, minFree) == IF InTheWay(s, minFree) = {} THEN {} ELSE Tracked(s)

\* Only a writer signals.  There is no chain.
BroadcastCleanup(s, b) ==
    LET picks(t) == IF Batch(s, b) = 0 \/ Picks(t) = {{}} THEN {{}} ELSE {Tracked(t)}
    IN  CleanupWith(s, b, Everyone(s, Batch(s, b)), picks)

BroadcastStep(s, b) ==
    IF s.local[b].pc = "SICleanupQueue" THEN BroadcastCleanup(s, b) ELSE Step(s, b)

BroadcastSpec == Init /\ [][NextWith(BroadcastStep)]_vars
=============================================================================
