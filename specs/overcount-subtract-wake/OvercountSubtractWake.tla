------------------------ MODULE OvercountSubtractWake ------------------------
(***************************************************************************)
(* A reconstruction.  As OvercountSubtract.tla, but the subtraction does a *)
(* releaser's duty: if it leaves the lock free with waiters, it runs a     *)
(* wakeup pass.  A reader that has queued can so wake itself.              *)
(***************************************************************************)
EXTENDS OvercountSubtract

WakeFirst(l) == [l EXCEPT !.pc = "LWLockWakeup", !.resume = "LWLockAttemptLock: return"]

Waking(b, stock) ==
    LET l == local[b]
    IN  CASE Undoing(l) /\ WakeupDue(SubShared(word)) -> Subtract(b, WakeFirst(l))
          [] l.pc = "LWLockAttemptLock: return" ->
                 Become(b, Refused(l)) /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>
          [] OTHER -> Subtracting(b, stock)

SubtractWakeStep(b) == Waking(b, Step(b))
SubtractWakeCoarseStep(b) == Waking(b, CoarseStep(b))
SubtractWakeSpec == Init /\ [][NextWith(SubtractWakeStep)]_vars
SubtractWakeCoarseSpec == Init /\ [][NextWith(SubtractWakeCoarseStep)]_vars
=============================================================================
