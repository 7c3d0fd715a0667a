-------------------------- MODULE OvercountRepaired --------------------------
(***************************************************************************)
(* A repair of Overcount.tla.  Only LWLockAcquire's very first attempt is  *)
(* a fetch-add; every other is the stock compare-and-swap.                 *)
(*                                                                         *)
(* So a call leaves at most one increment behind, and it cannot return     *)
(* before the writer's release has cleared it.  The count then never       *)
(* passes the number of backends, and needs no extra bit.                  *)
(***************************************************************************)
EXTENDS Overcount

FreshReader(l) == WillingReader(l) /\ l.call = "LWLockAcquire" /\ l.try = "first"

Repaired(b, stock) ==
    LET l == local[b]
    IN  CASE FreshReader(l) -> FetchAdd(b, l, Refused(l))
          [] ReleasingWriter(l) -> ReleaseAndClear(b)
          [] OTHER -> stock

RepairedStep(b) == Repaired(b, Step(b))
RepairedCoarseStep(b) == Repaired(b, CoarseStep(b))
RepairedSpec == Init /\ [][NextWith(RepairedStep)]_vars
RepairedCoarseSpec == Init /\ [][NextWith(RepairedCoarseStep)]_vars
FairRepairedCoarseSpec == RepairedCoarseSpec /\ \A b \in Backends : WF_vars(RepairedCoarseStep(b))
=============================================================================
