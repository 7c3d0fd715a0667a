---------------------------- MODULE LWLockProof -----------------------------
(***************************************************************************)
(* The stock lock excludes, for any number of backends up to MaxBackends.  *)
(* The count is the number of readers.  A backend that adds to it is not   *)
(* yet one of them, so the count has room and never carries.               *)
(***************************************************************************)
EXTENDS LWLockHolders

CountIsReaders == word.count = Cardinality(Holders("shared"))

Inductive == PlacesAgreeWithHolds /\ BitMeansWriter /\ CountIsReaders /\ MutualExclusion
=============================================================================
