------------------------------- MODULE LWLock -------------------------------
(***************************************************************************)
(* One LWLock of PostgreSQL 18 (src/backend/storage/lmgr/lwlock.c), under  *)
(* sequential consistency.  RWLock.tla has a key to the notation.          *)
(*                                                                         *)
(* A locker tries the lock, queues, tries again, and then either leaves    *)
(* the queue or sleeps.  A releaser frees the lock first; only afterwards  *)
(* does it take the wait list and wake sleepers, who try again.            *)
(*                                                                         *)
(* A step is one atomic operation or one semaphore operation, with the     *)
(* plain code that follows it.  Clearing a sleeper's lwWaiting is a step   *)
(* too, as the sleeper reads it with no lock.  A try at the wait-list lock *)
(* that finds it taken changes nothing, so the spin is written as a wait.  *)
(***************************************************************************)
EXTENDS Naturals, Sequences, FiniteSets, TLC

CONSTANTS
    Backends,
    MaxBackends,  \* MAX_BACKENDS
    SharedMask,   \* LW_SHARED_MASK: the most that the word's count can hold
    Calls,        \* the calls that backends make, besides LWLockRelease
    StrayPosts    \* how many posts arrive from other users of the semaphores

Modes == {"shared", "exclusive"}
AcquireCalls == {"LWLockAcquire", "LWLockConditionalAcquire", "LWLockAcquireOrWait"}
UpdateCalls == {"LWLockUpdateVar", "LWLockReleaseClearVar"}
Values == {0, 1}  \* of the variable: the code only ever compares it for equality

AllOnes(n) == \E bits \in 1..20 : n = 2^bits - 1
ASSUME AllOnes(MaxBackends) /\ Cardinality(Backends) \in 1..MaxBackends
ASSUME AllOnes(SharedMask) /\ SharedMask >= MaxBackends
ASSUME Calls # {} /\ Calls \subseteq AcquireCalls \cup UpdateCalls \cup {"LWLockWaitForVar"}
ASSUME "LWLockWaitForVar" \in Calls => Cardinality(Values) > 1

VARIABLES
    word,     \* lock->state, field by field
    queue,    \* lock->waiters, head first
    waiting,  \* waiting[b]: b's lwWaiting
    sem,      \* sem[b]: the value of b's semaphore
    var,      \* the variable that LWLockUpdateVar sets
    strays,   \* strays[b]: the stray posts that b has been sent (bookkeeping only)
    local     \* local[b]: where b is in the code, and its local variables
vars == <<word, queue, waiting, sem, var, strays, local>>

FreeWord ==
    [count |-> 0, exclusive |-> FALSE, hasWaiters |-> FALSE, releaseOk |-> TRUE, locked |-> FALSE]

\* A local goes back to its value here once it is dead, so that it splits no states.
Idle ==
    [pc     |-> "idle",    \* the next step, as "function" or "function: operation"
     call   |-> "none",    \* the public call under way,
     mode   |-> "none",    \*   its mode argument,
     old    |-> 0,         \*   and LWLockWaitForVar's oldval
     try    |-> "first",   \* which look at the lock: "first", "queued", or "woken"
     seen   |-> FreeWord,  \* the value that a compare-and-swap expects
     picks  |-> <<>>,      \* waiters taken off the queue and not yet posted
     extra  |-> 0,         \* stray posts absorbed while asleep, to be given back
     resume |-> "return",  \* where to go after sleeping, or after waking others
     result |-> "none",    \* what LWLockWaitForVar found: "free" or "changed"
     holds  |-> "none",    \* the mode held, from the successful atomic operation on
     marks  |-> {}]        \* what a variant remembers about this call or this hold

Range(s) == {s[i] : i \in DOMAIN s}

TypeOK ==
    /\ word \in [count : 0..SharedMask, exclusive : BOOLEAN, hasWaiters : BOOLEAN,
                 releaseOk : BOOLEAN, locked : BOOLEAN]
    /\ Range(queue) \subseteq Backends
    /\ waiting \in [Backends -> {"no", "queued", "pending"}]
    /\ sem \in [Backends -> Nat]
    /\ var \in Values

\* TLCEval(e) is e.  It keeps TLC from building the array lazily.
Each(value) == TLCEval([b \in Backends |-> value])

InitWith(start) ==
    /\ word = start /\ queue = <<>> /\ var = 0
    /\ waiting = Each("no") /\ sem = Each(0) /\ strays = Each(0) /\ local = Each(Idle)
Init == InitWith(FreeWord)

-----------------------------------------------------------------------------
(* The word's arithmetic.  The exclusive bit lies just above the count, so *)
(* a carry or a borrow flips it.  Nothing reads the bits above that.       *)

AddShared(w) ==
    IF w.count < SharedMask THEN [w EXCEPT !.count = @ + 1]
    ELSE [w EXCEPT !.count = 0, !.exclusive = ~@]
SubShared(w) ==
    IF w.count > 0 THEN [w EXCEPT !.count = @ - 1]
    ELSE [w EXCEPT !.count = SharedMask, !.exclusive = ~@]
FlipExclusive(w) == [w EXCEPT !.exclusive = ~@]  \* adding it and subtracting it alike

FreeFor(w, mode) == ~w.exclusive /\ (mode = "shared" \/ w.count = 0)
Taken(w, mode) == IF mode = "shared" THEN AddShared(w) ELSE FlipExclusive(w)
WakeupDue(w) == w.hasWaiters /\ w.releaseOk /\ FreeFor(w, "exclusive")

-----------------------------------------------------------------------------
(* Control flow.  Each operator maps a backend's locals, l, to new ones.   *)

Goto(l, pc) == [l EXCEPT !.pc = pc]
Become(b, l) == local' = [local EXCEPT ![b] = l]

\* A backend in its critical section waits at LWLockRelease.
Return(l) ==
    IF l.extra > 0 THEN Goto(l, "PGSemaphoreUnlock: give back")
    ELSE IF l.holds = "none" THEN Idle
    ELSE [Idle EXCEPT !.holds = l.holds, !.marks = l.marks, !.pc = "LWLockRelease"]

Resume(l) ==
    IF l.resume = "return" THEN Return(l)
    ELSE [l EXCEPT !.pc = l.resume, !.resume = "return"]

SleepThen(l, pc) == [l EXCEPT !.pc = "PGSemaphoreLock", !.resume = pc]
PostPicks(l) == IF l.picks = <<>> THEN Resume(l) ELSE Goto(l, "LWLockWakeup: clear lwWaiting")

\* What LWLockAttemptLock's callers do with each of its answers.
Granted(l) ==
    LET holder == [l EXCEPT !.holds = l.mode, !.seen = FreeWord]
    IN  IF l.try = "queued" THEN Goto(holder, "LWLockDequeueSelf") ELSE Return(holder)
Refused(l) ==
    LET loser == [l EXCEPT !.seen = FreeWord]
    IN  IF l.call = "LWLockConditionalAcquire" THEN Return(loser)
        ELSE IF l.try # "queued" THEN [loser EXCEPT !.pc = "LWLockQueueSelf", !.try = "queued"]
        ELSE IF l.call = "LWLockAcquire" THEN SleepThen(loser, "LWLockAcquire: set RELEASE_OK")
        ELSE SleepThen(loser, "return")

Queued(l) ==
    Goto(l, IF l.call = "LWLockWaitForVar" THEN "LWLockWaitForVar: set RELEASE_OK"
            ELSE "LWLockAttemptLock")

-----------------------------------------------------------------------------
(* Taking and releasing the lock.                                          *)

Attempt_Read(b, l) ==
    /\ Become(b, [l EXCEPT !.pc = "LWLockAttemptLock: CAS", !.seen = word])
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>

\* The compare-and-swap that succeeds.  On a held lock it writes the same value back.
Attempt_Decide(b, l) ==
    /\ IF FreeFor(word, l.mode)
       THEN word' = Taken(word, l.mode) /\ Become(b, Granted(l))
       ELSE UNCHANGED word /\ Become(b, Refused(l))
    /\ UNCHANGED <<queue, waiting, sem, var, strays>>

\* Any compare-and-swap that fails: it learns the word's value, to go round again.
FailedCas(b, l) ==
    /\ Become(b, [l EXCEPT !.seen = word])
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>

Attempt_Cas(b, l) == IF word = l.seen THEN Attempt_Decide(b, l) ELSE FailedCas(b, l)

\* One atomic operation leaves the word as w; from then on others can take the lock.
ReleaseTo(b, w) ==
    /\ word' = w
    /\ Become(b, IF WakeupDue(w) THEN [Idle EXCEPT !.call = "LWLockRelease", !.pc = "LWLockWakeup"]
                 ELSE Idle)
    /\ UNCHANGED <<queue, waiting, sem, var, strays>>

Release(b, l) == ReleaseTo(b, IF l.holds = "shared" THEN SubShared(word) ELSE FlipExclusive(word))

SetReleaseOk(b, next) ==
    /\ word' = [word EXCEPT !.releaseOk = TRUE]
    /\ Become(b, next)
    /\ UNCHANGED <<queue, waiting, sem, var, strays>>

\* Waking a locker cleared RELEASE_OK, so the locker sets it before it tries again.
Acquire_Retry(b, l) == SetReleaseOk(b, [l EXCEPT !.pc = "LWLockAttemptLock", !.try = "woken"])

-----------------------------------------------------------------------------
(* The wait list.  Only the holder of the LOCKED flag reads or edits it.   *)

WaitMode(b) == IF local[b].call = "LWLockAcquire" THEN local[b].mode ELSE "until-free"
Without(gone) == SelectSeq(queue, LAMBDA p : p \notin gone)

Enqueue(b) ==
    /\ queue' = IF WaitMode(b) = "until-free" THEN <<b>> \o queue ELSE Append(queue, b)
    /\ waiting' = [waiting EXCEPT ![b] = "queued"]

TakeOff(picks) ==
    /\ queue' = Without(Range(picks))
    /\ waiting' = [p \in Range(picks) |-> "pending"] @@ waiting

\* LWLockWakeup's walk: all who wait until free, then one writer or every reader.
RECURSIVE Walk(_, _)
Walk(rest, wokeLocker) ==
    IF rest = <<>> THEN <<>>
    ELSE IF WaitMode(Head(rest)) # "exclusive"
         THEN <<Head(rest)>> \o Walk(Tail(rest), wokeLocker \/ WaitMode(Head(rest)) = "shared")
    ELSE IF wokeLocker THEN Walk(Tail(rest), wokeLocker)
    ELSE <<Head(rest)>>
WakeupPicks == Walk(queue, FALSE)

\* The word after a pass that took picks and left rest on the queue.
AfterPass(picks, rest) ==
    [word EXCEPT !.releaseOk = \A p \in Range(picks) : WaitMode(p) = "until-free",
                 !.hasWaiters = @ /\ rest # <<>>,
                 !.locked = FALSE]

\* LWLockUpdateVar's walk: those who wait until free, up to the first locker.
UpdatePicks ==
    LET ahead == {n \in DOMAIN queue : \A i \in 1..n : WaitMode(queue[i]) = "until-free"}
    IN  SubSeq(queue, 1, Cardinality(ahead))

LockList == ~word.locked /\ word' = [word EXCEPT !.locked = TRUE]  \* LWLockWaitListLock
UnlockList == word' = [word EXCEPT !.locked = FALSE]               \* LWLockWaitListUnlock

Queue_Lock(b, l) ==
    /\ LockList
    /\ Become(b, Goto(l, "LWLockQueueSelf: set HAS_WAITERS"))
    /\ UNCHANGED <<queue, waiting, sem, var, strays>>

Queue_Push(b, l) ==
    /\ word' = [word EXCEPT !.hasWaiters = TRUE]
    /\ Enqueue(b)
    /\ Become(b, Goto(l, "LWLockQueueSelf: unlock"))
    /\ UNCHANGED <<sem, var, strays>>

UnlockThen(b, next) ==
    /\ UnlockList
    /\ Become(b, next)
    /\ UNCHANGED <<queue, waiting, sem, var, strays>>

Dequeue_Lock(b, l) ==
    /\ LockList
    /\ queue' = IF waiting[b] = "queued" THEN Without({b}) ELSE queue
    /\ Become(b, Goto(l, IF queue' = <<>> THEN "LWLockDequeueSelf: read"
                         ELSE "LWLockDequeueSelf: unlock"))
    /\ UNCHANGED <<waiting, sem, var, strays>>

Dequeue_Read(b, l) ==
    /\ Become(b, Goto(l, IF word.hasWaiters THEN "LWLockDequeueSelf: clear HAS_WAITERS"
                         ELSE "LWLockDequeueSelf: unlock"))
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>

Dequeue_Clear(b, l) ==
    /\ word' = [word EXCEPT !.hasWaiters = FALSE]
    /\ Become(b, Goto(l, "LWLockDequeueSelf: unlock"))
    /\ UNCHANGED <<queue, waiting, sem, var, strays>>

\* If a waker got there first, its post is on the way and has to be absorbed.
Dequeued(b, l) ==
    IF waiting[b] = "queued" THEN Return(l) ELSE Goto(l, "LWLockDequeueSelf: set RELEASE_OK")
StopWaiting(b) == [waiting EXCEPT ![b] = IF @ = "queued" THEN "no" ELSE @]

Dequeue_Unlock(b, l) ==
    /\ UnlockList
    /\ waiting' = StopWaiting(b)
    /\ Become(b, Dequeued(b, l))
    /\ UNCHANGED <<queue, sem, var, strays>>

Dequeue_Absorb(b, l) == SetReleaseOk(b, SleepThen(l, "return"))

LockAndPick(b, l, picks, pc) ==
    /\ LockList
    /\ TakeOff(picks)
    /\ Become(b, [l EXCEPT !.picks = picks, !.pc = pc])
    /\ UNCHANGED <<sem, var, strays>>

Wakeup_Read(b, l) ==
    /\ Become(b, [l EXCEPT !.pc = "LWLockWakeup: CAS", !.seen = word])
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>

Wakeup_Cas(b, l) ==
    IF word # l.seen THEN FailedCas(b, l)
    ELSE /\ word' = AfterPass(l.picks, queue)
         /\ Become(b, PostPicks([l EXCEPT !.seen = FreeWord]))
         /\ UNCHANGED <<queue, waiting, sem, var, strays>>

-----------------------------------------------------------------------------
(* Semaphores.  LWLockUpdateVar wakes its picks as LWLockWakeup does.      *)

Post(b) == sem' = [sem EXCEPT ![b] = @ + 1]
NextPick(l) == PostPicks([l EXCEPT !.picks = Tail(@)])

Wakeup_Clear(b, l) ==
    /\ waiting' = [waiting EXCEPT ![Head(l.picks)] = "no"]
    /\ Become(b, Goto(l, "LWLockWakeup: post"))
    /\ UNCHANGED <<word, queue, sem, var, strays>>

Wakeup_Post(b, l) ==
    /\ Post(Head(l.picks))
    /\ Become(b, NextPick(l))
    /\ UNCHANGED <<word, queue, waiting, var, strays>>

\* Only b lowers its semaphore, so nobody can tell if that happens late, with the
\* read of lwWaiting.  One step for the two therefore loses no behaviour.
Sleep(b, l) ==
    /\ sem[b] > 0
    /\ sem' = [sem EXCEPT ![b] = @ - 1]
    /\ Become(b, IF waiting[b] = "no" THEN Resume(l) ELSE [l EXCEPT !.extra = @ + 1])
    /\ UNCHANGED <<word, queue, waiting, var, strays>>

GiveBack(b, l) ==
    /\ Post(b)
    /\ Become(b, Return([l EXCEPT !.extra = @ - 1]))
    /\ UNCHANGED <<word, queue, waiting, var, strays>>

-----------------------------------------------------------------------------
(* The variable.                                                           *)

Found(l, result) ==
    [l EXCEPT !.result = result,
              !.pc = IF l.try = "queued" THEN "LWLockDequeueSelf" ELSE "LWLockWaitForVar: return"]

Var_ReadWord(b, l) ==
    /\ Become(b, IF word.exclusive THEN Goto(l, "LWLockConflictsWithVar: read variable")
                 ELSE Found(l, "free"))
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>

Var_ReadValue(b, l) ==
    /\ Become(b, IF var # l.old THEN Found(l, "changed")
                 ELSE IF l.try = "queued"
                      THEN SleepThen([l EXCEPT !.try = "first"], "LWLockConflictsWithVar")
                 ELSE Goto(l, "LWLockQueueSelf"))
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>

Var_Recheck(b, l) == SetReleaseOk(b, [l EXCEPT !.pc = "LWLockConflictsWithVar", !.try = "queued"])

Var_Return(b, l) == Become(b, Return(l)) /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>

Var_Exchange(b, l, pc) ==
    /\ var' \in Values
    /\ Become(b, Goto(l, pc))
    /\ UNCHANGED <<word, queue, waiting, sem, strays>>

-----------------------------------------------------------------------------
(* The lock's own steps, by where the backend stands.  There is no default *)
(* case: TLC stops with an error at a place that has no step.              *)

Step(b) ==
    LET l == local[b]
        pc == l.pc
    IN  CASE pc = "idle" -> FALSE
          [] pc = "PGSemaphoreLock" -> Sleep(b, l)
          [] pc = "LWLockAttemptLock" -> Attempt_Read(b, l)
          [] pc = "LWLockAttemptLock: CAS" -> Attempt_Cas(b, l)
          [] pc = "LWLockRelease" -> Release(b, l)
          [] pc = "LWLockAcquire: set RELEASE_OK" -> Acquire_Retry(b, l)
          [] pc = "LWLockQueueSelf" -> Queue_Lock(b, l)
          [] pc = "LWLockQueueSelf: set HAS_WAITERS" -> Queue_Push(b, l)
          [] pc = "LWLockQueueSelf: unlock" -> UnlockThen(b, Queued(l))
          [] pc = "LWLockDequeueSelf" -> Dequeue_Lock(b, l)
          [] pc = "LWLockDequeueSelf: read" -> Dequeue_Read(b, l)
          [] pc = "LWLockDequeueSelf: clear HAS_WAITERS" -> Dequeue_Clear(b, l)
          [] pc = "LWLockDequeueSelf: unlock" -> Dequeue_Unlock(b, l)
          [] pc = "LWLockDequeueSelf: set RELEASE_OK" -> Dequeue_Absorb(b, l)
          [] pc = "LWLockWakeup" -> LockAndPick(b, l, WakeupPicks, "LWLockWakeup: read")
          [] pc = "LWLockWakeup: read" -> Wakeup_Read(b, l)
          [] pc = "LWLockWakeup: CAS" -> Wakeup_Cas(b, l)
          [] pc = "LWLockWakeup: clear lwWaiting" -> Wakeup_Clear(b, l)
          [] pc = "LWLockWakeup: post" -> Wakeup_Post(b, l)
          [] pc = "PGSemaphoreUnlock: give back" -> GiveBack(b, l)
          [] pc = "LWLockConflictsWithVar" -> Var_ReadWord(b, l)
          [] pc = "LWLockConflictsWithVar: read variable" -> Var_ReadValue(b, l)
          [] pc = "LWLockWaitForVar: set RELEASE_OK" -> Var_Recheck(b, l)
          [] pc = "LWLockWaitForVar: return" -> Var_Return(b, l)
          [] pc = "LWLockUpdateVar" -> Var_Exchange(b, l, "LWLockUpdateVar: lock")
          [] pc = "LWLockUpdateVar: lock" -> LockAndPick(b, l, UpdatePicks, "LWLockUpdateVar: unlock")
          [] pc = "LWLockUpdateVar: unlock" -> UnlockThen(b, PostPicks(l))
          [] pc = "LWLockReleaseClearVar" -> Var_Exchange(b, l, "LWLockRelease")

-----------------------------------------------------------------------------
(* The world outside the lock, which is never obliged to act.  A backend   *)
(* does not ask for a lock that it holds.                                  *)

Call(b) ==
    /\ local[b].call = "none"
    /\ \/ /\ local[b].holds = "none"
          /\ \E call \in Calls \cap AcquireCalls, mode \in Modes :
                 Become(b, [Idle EXCEPT !.call = call, !.mode = mode, !.pc = "LWLockAttemptLock"])
       \/ /\ local[b].holds = "none" /\ "LWLockWaitForVar" \in Calls
          /\ \E old \in Values :
                 Become(b, [Idle EXCEPT !.call = "LWLockWaitForVar", !.old = old,
                                        !.pc = "LWLockConflictsWithVar"])
       \/ /\ local[b].holds = "exclusive"
          /\ \E call \in Calls \cap UpdateCalls :
                 Become(b, [local[b] EXCEPT !.call = call, !.pc = call])
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays>>

RECURSIVE StraysSentTo(_)
StraysSentTo(set) ==
    IF set = {} THEN 0 ELSE LET b == CHOOSE b \in set : TRUE IN strays[b] + StraysSentTo(set \ {b})

StrayPost(b) ==
    /\ StrayPosts > 0 /\ StraysSentTo(Backends) < StrayPosts
    /\ Post(b)
    /\ strays' = [strays EXCEPT ![b] = @ + 1]
    /\ UNCHANGED <<word, queue, waiting, var, local>>

-----------------------------------------------------------------------------

\* A variant passes its own step.
NextWith(step(_)) == \E b \in Backends : step(b) \/ Call(b) \/ StrayPost(b)

Spec == Init /\ [][NextWith(Step)]_vars

\* Weak fairness: a backend that can take a step from some point on does take one, a
\* holder's release included.  It may still lose every race for the word or the list lock.
FairSpec == Spec /\ \A b \in Backends : WF_vars(Step(b))
=============================================================================
