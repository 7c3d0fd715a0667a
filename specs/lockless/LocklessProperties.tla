------------------------- MODULE LocklessProperties -------------------------
(***************************************************************************)
(* What is claimed of the lockless locks, beside what LWLockContract.tla   *)
(* claims of all.                                                          *)
(***************************************************************************)
EXTENDS Lockless

Spinning(b) ==
    \/ local[b].pc = "LWLockWakeup: walk" /\ LinkMissing(local[b].walk)
    \/ /\ local[b].pc \in {"LWLockConflictsWithVar: spin", "LWLockUpdateVar", "LWLockReleaseClearVar"}
       /\ word.lockVar
Stuck(b) == Asleep(b) \/ Spinning(b)

\* When all who can run have finished and released, nobody is left asleep or spinning.
NoLostWakeup == (\A b \in Backends : local[b].pc = "idle" \/ Stuck(b)) => AllIdle

\* Once all calls have returned, the lock is as good as new.
EndsFree ==
    AllIdle => /\ FreeFor(word, "exclusive") /\ word.releaseOk /\ ~word.lockVar /\ ~word.wakeUpLock
               /\ Ends(word) = NoEnds /\ \A b \in Backends : waiting[b] = "no"

\* While the holder stays in its critical section and all else has settled, nobody sleeps
\* in LWLockWaitForVar on a value that the variable no longer has.
NoMissedUpdate ==
    (\A b \in Backends : local[b].call = "none" \/ Stuck(b)) =>
        \A b \in Backends : local[b].call = "LWLockWaitForVar" => local[b].old = var

\* A walker is at work from its first round to the swap that installs its ends.
Walkers == {b \in Backends : Walking(local[b])}

\* At most one backend at a time reads or edits the links.
OneWalker == Cardinality(Walkers) <= 1

\* A waker that is about to clear a waiter's flag is the only one to do so for that enqueue:
\* the flag is still set, and is not the flag of a later enqueue.
WokenOnce ==
    \A b \in Backends : local[b].pc = "LWLockWakeup: clear lwWaiting" =>
        LET pick == Head(local[b].picks) IN waiting[pick] = "queued" /\ pick \notin Range(queue)

Picked == UNION {Range(local[b].picks) : b \in Walkers}
Linking(b, old) == local[b].pc = "LWLockAttemptLock: link" /\ local[b].seen.tail = old

\* The link of the i-th waiter leads to the next, passing over none but a walker's picks.  It is
\* missing only at the tail, before a pick, or while the newcomer behind has yet to set it.
LinkIsRight(i) ==
    IF link[queue[i]] = Nobody
    THEN IF i = Len(queue) THEN TRUE ELSE queue[i + 1] \in Picked \/ Linking(queue[i + 1], queue[i])
    ELSE \E j \in i + 1..Len(queue) :
             link[queue[i]] = queue[j] /\ \A k \in i + 1..j - 1 : queue[k] \in Picked

EndsOf(list) == IF list = <<>> THEN NoEnds ELSE [head |-> list[1], tail |-> list[Len(list)]]

\* The word and the links spell out just those who joined and were not taken off, in order and
\* once each.  So there is no cycle, and nobody is lost or doubled.
QueueWellFormed ==
    /\ Cardinality(Range(queue)) = Len(queue)
    /\ Ends(word) = EndsOf(queue)
    /\ \A i \in DOMAIN queue : queue[i] \in Picked \/ LinkIsRight(i)

QueueIsSound == OneWalker /\ QueueWellFormed /\ WokenOnce /\ PostsBalance /\ EndsFree

InVarSection(l) ==
    \/ l.pc \in {"LWLockConflictsWithVar: read variable", "LWLockConflictsWithVar: unlock",
                 "LWLockConflictsWithVar: CAS", "LWLockUpdateVar: store", "LWLockUpdateVar: unlock"}
    \/ l.call = "LWLockUpdateVar" /\ Walking(l)
    \/ l.call = "LWLockReleaseClearVar" /\ l.pc # l.call /\ l.holds # "none"

\* A backend that has taken LOCK_VAR keeps it until it gives it up itself.
VarLockIsKept == \A b \in Backends : InVarSection(local[b]) => word.lockVar
=============================================================================
