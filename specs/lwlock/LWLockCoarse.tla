---------------------------- MODULE LWLockCoarse ----------------------------
(***************************************************************************)
(* The LWLock in longer steps, for four and five backends.  These become   *)
(* one step each: a compare-and-swap loop, a wait-list critical section,   *)
(* and clearing a sleeper's lwWaiting together with its post.  The rest is *)
(* as in LWLock.tla.  LWLockCoarsening.tla has TLC check, at two and three *)
(* backends, that this loses no behaviour.                                 *)
(***************************************************************************)
EXTENDS LWLockProperties

Queue_Whole(b, l) ==
    /\ word' = [word EXCEPT !.hasWaiters = TRUE]
    /\ Enqueue(b)
    /\ Become(b, Queued(l))
    /\ UNCHANGED <<sem, var, strays>>

Dequeue_Whole(b, l) ==
    /\ queue' = Without({b})
    /\ word' = [word EXCEPT !.hasWaiters = @ /\ queue' # <<>>]
    /\ waiting' = StopWaiting(b)
    /\ Become(b, Dequeued(b, l))
    /\ UNCHANGED <<sem, var, strays>>

Pick(b, l, picks) ==
    /\ TakeOff(picks)
    /\ Become(b, PostPicks([l EXCEPT !.picks = picks]))
    /\ UNCHANGED <<sem, var, strays>>

Wakeup_Whole(b, l) == Pick(b, l, WakeupPicks) /\ word' = AfterPass(WakeupPicks, queue')
Update_Whole(b, l) == Pick(b, l, UpdatePicks) /\ UNCHANGED word

Wakeup_One(b, l) ==
    /\ waiting' = [waiting EXCEPT ![Head(l.picks)] = "no"]
    /\ Post(Head(l.picks))
    /\ Become(b, NextPick(l))
    /\ UNCHANGED <<word, queue, var, strays>>

CoarseStep(b) ==
    LET l == local[b]
        pc == l.pc
    IN  CASE pc = "LWLockAttemptLock" -> Attempt_Decide(b, l)
          [] pc = "LWLockQueueSelf" -> Queue_Whole(b, l)
          [] pc = "LWLockDequeueSelf" -> Dequeue_Whole(b, l)
          [] pc = "LWLockWakeup" -> Wakeup_Whole(b, l)
          [] pc = "LWLockUpdateVar: lock" -> Update_Whole(b, l)
          [] pc = "LWLockWakeup: clear lwWaiting" -> Wakeup_One(b, l)
          [] OTHER -> Step(b)

CoarseSpec == Init /\ [][NextWith(CoarseStep)]_vars
FairCoarseSpec == CoarseSpec /\ \A b \in Backends : WF_vars(CoarseStep(b))
=============================================================================
