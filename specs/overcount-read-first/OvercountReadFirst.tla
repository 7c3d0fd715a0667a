------------------------- MODULE OvercountReadFirst -------------------------
(***************************************************************************)
(* A reconstruction: the thread measures this and does not show its code.  *)
(* As Overcount.tla, but a reader reads the word first and adds only if it *)
(* saw no writer.  One that arrives in between still finds it adding.      *)
(***************************************************************************)
EXTENDS Overcount

ReadFirst(b, l) ==
    /\ Become(b, IF word.exclusive THEN Refused(l) ELSE Goto(l, "LWLockAttemptLock: fetch-add"))
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>

Reading(b, stock) ==
    LET l == local[b]
    IN  CASE WillingReader(l) -> ReadFirst(b, l)
          [] l.pc = "LWLockAttemptLock: fetch-add" -> FetchAdd(b, l, Refused(l))
          [] OTHER -> Patched(b, stock)

ReadFirstStep(b) == Reading(b, Step(b))
ReadFirstCoarseStep(b) == Reading(b, CoarseStep(b))
ReadFirstSpec == Init /\ [][NextWith(ReadFirstStep)]_vars
ReadFirstCoarseSpec == Init /\ [][NextWith(ReadFirstCoarseStep)]_vars
=============================================================================
