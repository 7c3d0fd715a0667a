-------------------------- MODULE OvercountSubtract --------------------------
(***************************************************************************)
(* A reconstruction: the thread measures this and does not show its code.  *)
(* A reader whose fetch-add finds a writer subtracts again at once, and    *)
(* does nothing else.  Releases are the stock ones.                        *)
(***************************************************************************)
EXTENDS Overcount

Undoing(l) == l.pc = "LWLockAttemptLock: subtract"

Subtract(b, next) ==
    /\ word' = SubShared(word)
    /\ Become(b, next)
    /\ UNCHANGED <<queue, waiting, sem, var, strays>>

Subtracting(b, stock) ==
    LET l == local[b]
    IN  CASE WillingReader(l) -> FetchAdd(b, l, Goto(l, "LWLockAttemptLock: subtract"))
          [] Undoing(l) -> Subtract(b, Refused(l))
          [] OTHER -> stock

SubtractStep(b) == Subtracting(b, Step(b))
SubtractSpec == Init /\ [][NextWith(SubtractStep)]_vars
=============================================================================
