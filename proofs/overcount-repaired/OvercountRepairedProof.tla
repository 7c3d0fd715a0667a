----------------------- MODULE OvercountRepairedProof -----------------------
(***************************************************************************)
(* The repair excludes, for any number of backends up to MaxBackends, with *)
(* a count no wider than the stock one.                                    *)
(*                                                                         *)
(* With no writer, the count is the number of readers.  Under a writer it  *)
(* is at most the number of backends that have had their one fetch-add and *)
(* cannot leave LWLockAcquire until the writer's release clears it.        *)
(***************************************************************************)
EXTENDS OvercountRepaired, LWLockHolders

\* In LWLockAcquire, past its first attempt, and bound to make another.
Retrying(l) ==
    /\ l.call = "LWLockAcquire" /\ l.try # "first"
    /\ l.pc \in Attempting \cup Queueing \/ l.resume = "LWLockAcquire: set RELEASE_OK"

CountIsAccountedFor ==
    IF word.exclusive THEN word.count <= Cardinality({b \in Backends : Retrying(local[b])})
    ELSE word.count = Cardinality(Holders("shared"))

Inductive == PlacesAgreeWithHolds /\ BitMeansWriter /\ CountIsAccountedFor /\ MutualExclusion
=============================================================================
