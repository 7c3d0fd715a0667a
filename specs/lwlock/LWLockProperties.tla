-------------------------- MODULE LWLockProperties --------------------------
(***************************************************************************)
(* What is claimed of the locks that have a wait list, beside what         *)
(* LWLockContract.tla claims of all.                                       *)
(***************************************************************************)
EXTENDS LWLockContract

Spinning(b) ==
    /\ word.locked
    /\ local[b].pc \in {"LWLockQueueSelf", "LWLockDequeueSelf", "LWLockWakeup", "LWLockUpdateVar: lock"}
Stuck(b) == Asleep(b) \/ Spinning(b)

\* When all who can run have finished and released, nobody is left asleep or spinning.
\* No later caller and no stray post is counted on to come to the rescue.
NoLostWakeup == (\A b \in Backends : local[b].pc = "idle" \/ Stuck(b)) => AllIdle

\* Once all calls have returned, the lock is as good as new.  LWLockUpdateVar may leave
\* HAS_WAITERS set, which costs the next release an empty pass and nothing more.
EndsFree ==
    AllIdle => /\ FreeFor(word, "exclusive") /\ word.releaseOk /\ ~word.locked
               /\ queue = <<>> /\ \A b \in Backends : waiting[b] = "no"

\* While the holder stays in its critical section and all else has settled, nobody sleeps
\* in LWLockWaitForVar on a value that the variable no longer has.
NoMissedUpdate ==
    (\A b \in Backends : local[b].call = "none" \/ Stuck(b)) =>
        \A b \in Backends : local[b].call = "LWLockWaitForVar" => local[b].old = var
=============================================================================
