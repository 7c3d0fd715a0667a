------------------------------ MODULE Lockless ------------------------------
(***************************************************************************)
(* The patch in "Lockless queue of waiters in LWLock" (Pavel Borisov,      *)
(* pgsql-hackers, 31 October 2022), in its last version, v6.  Of           *)
(* LWLock.tla it keeps the callers and the semaphores.                     *)
(*                                                                         *)
(* The queue's head and tail are in the word, so one compare-and-swap      *)
(* either takes the lock or joins the queue.  A newcomer at the tail links *)
(* the old tail to itself afterwards.  A releaser frees the lock and sets  *)
(* WAKE_UP_LOCK, walks the links, and installs the new ends with a second  *)
(* swap.                                                                   *)
(*                                                                         *)
(* A step is one atomic or semaphore operation, or one access to what      *)
(* another backend may be using: a walker's visit to a waiter, the late    *)
(* link, the variable.  A backend's writes to its own slot before a swap   *)
(* are part of that swap.  A waker's picks are a local here, and a chain   *)
(* of links in the patch: that is the same until two wakers pick one       *)
(* waiter.                                                                 *)
(*                                                                         *)
(* What takes the place of a step or a helper of LWLock.tla has its name   *)
(* here, with Lockless in front.                                           *)
(***************************************************************************)
EXTENDS LWLockContract

CONSTANTS
    Rereads,       \* whether a blocked locker reads the word up to twice more: from v3 on
    LastPickFirst  \* whether a waker posts its picks in reverse order: up to v5

Nobody == "none"

\* Here `queue` is bookkeeping, which no step reads: who has joined, and has not been taken off.
VARIABLES
    link,     \* link[b]: b's lwWaitLink
    waitMode  \* waitMode[b]: b's lwWaitMode
slots == <<link, waitMode>>
locklessVars == <<vars, slots>>

LocklessFreeWord ==
    [count |-> 0, exclusive |-> FALSE, releaseOk |-> TRUE, lockVar |-> FALSE,
     wakeUpLock |-> FALSE, head |-> Nobody, tail |-> Nobody]

\* A walker has one more local, `walk`, which Round sets up.
Walking(l) == "walk" \in DOMAIN l

LocklessTypeOK ==
    /\ word \in [count : 0..SharedMask, exclusive : BOOLEAN, releaseOk : BOOLEAN,
                 lockVar : BOOLEAN, wakeUpLock : BOOLEAN,
                 head : Backends \cup {Nobody}, tail : Backends \cup {Nobody}]
    /\ link \in [Backends -> Backends \cup {Nobody}]
    /\ waitMode \in [Backends -> Modes \cup {"until-free", "none"}]
    /\ waiting \in [Backends -> {"no", "queued"}]
    /\ sem \in [Backends -> Nat]
    /\ var \in Values

LocklessInit == InitWith(LocklessFreeWord) /\ link = Each(Nobody) /\ waitMode = Each("none")

-----------------------------------------------------------------------------
(* The word's arithmetic.                                                  *)

NoEnds == [head |-> Nobody, tail |-> Nobody]
Ends(w) == [head |-> w.head, tail |-> w.tail]

\* The word after l's release.  Every release clears LOCK_VAR, whoever has it.
Freed(l) ==
    [(IF l.holds = "shared" THEN SubShared(word) ELSE FlipExclusive(word)) EXCEPT !.lockVar = FALSE]

LocklessWakeupDue(w) == w.head # Nobody /\ w.releaseOk /\ FreeFor(w, "exclusive")

\* The word w after l's pass.
LocklessAfterPass(w, l) == [w EXCEPT !.releaseOk = l.walk.lockers = "none"]

-----------------------------------------------------------------------------
(* Control flow.  Each operator maps a backend's locals, l, to new ones.   *)

\* Once no swap is to come, the value that it expected is dead.
Forget(l) == [l EXCEPT !.seen = FreeWord]

SleepAndRetry(l) == SleepThen([Forget(l) EXCEPT !.try = "woken"], "LWLockAttemptLock")
SleepAndLook(l) == SleepThen(l, "LWLockConflictsWithVar")

Releasing(l) == [l EXCEPT !.call = IF @ = "none" THEN "LWLockRelease" ELSE @]

Moved(l, walk) ==
    [walk |-> walk] @@ Goto(l, IF walk.at = Nobody THEN "LWLockWakeup: CAS" ELSE "LWLockWakeup: walk")

\* A walker starts a round over the queue that it saw in w.
Round(l, w, old, kept, lockers) ==
    Moved([l EXCEPT !.seen = w],
          [old     |-> old,      \* the ends of the stretch that earlier rounds have seen,
           kept    |-> kept,     \*   and of what they left of it
           new     |-> Ends(w),  \* the ends to install
           at      |-> w.head,   \* the waiter to visit next,
           prev    |-> Nobody,   \*   and the last one before it that stays
           lockers |-> lockers]) \* the mode of the lockers picked, or "none"

\* LWLockUpdateVar starts as if it had picked a writer, and so stops at the first locker.
FirstRound(l, w) ==
    Round(l, w, NoEnds, NoEnds, IF l.call = "LWLockUpdateVar" THEN "exclusive" ELSE "none")
NextRound(l) == Round(l, word, Ends(l.seen), l.walk.new, l.walk.lockers)

-----------------------------------------------------------------------------
(* Taking and releasing the lock.  The swap that finds the lock held joins *)
(* the queue.                                                              *)

\* The swap that puts b on the queue of w.
LocklessEnqueue(b, w, mode, next) ==
    LET end(old) == IF w.head = Nobody THEN b ELSE old
    IN  /\ IF mode = "until-free"
           THEN /\ word' = [w EXCEPT !.head = b, !.tail = end(@), !.releaseOk = TRUE]
                /\ link' = [link EXCEPT ![b] = w.head]
                /\ queue' = <<b>> \o queue
           ELSE /\ word' = [w EXCEPT !.tail = b, !.head = end(@)]
                /\ link' = [link EXCEPT ![b] = Nobody]
                /\ queue' = Append(queue, b)
        /\ waiting' = [waiting EXCEPT ![b] = "queued"]
        /\ waitMode' = [waitMode EXCEPT ![b] = mode]
        /\ Become(b, next)
        /\ UNCHANGED <<sem, var, strays>>

\* Any read of the word by LWLockAttemptLock, a failed swap included.  A blocked locker goes to pc.
LocklessAttempt_Read(b, l, pc) ==
    /\ Become(b, IF Rereads /\ l.call # "LWLockConditionalAcquire" /\ ~FreeFor(word, l.mode)
                 THEN Goto(Forget(l), pc)
                 ELSE [l EXCEPT !.pc = "LWLockAttemptLock: CAS", !.seen = word])
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays, slots>>

\* The swap that succeeds.  Waking a locker cleared RELEASE_OK, so the locker's next swap sets it.
LocklessAttempt_Decide(b, l) ==
    LET w == [word EXCEPT !.releaseOk = @ \/ l.try = "woken"]
    IN  CASE FreeFor(w, l.mode) ->
                 /\ word' = Taken(w, l.mode)
                 /\ Become(b, Granted(l))
                 /\ UNCHANGED <<queue, waiting, sem, var, strays, slots>>
          [] l.call = "LWLockConditionalAcquire" ->
                 /\ Become(b, Return(l))
                 /\ UNCHANGED <<word, queue, waiting, sem, var, strays, slots>>
          [] l.call = "LWLockAcquireOrWait" ->
                 LocklessEnqueue(b, w, "until-free", SleepThen(Forget(l), "return"))
          [] OTHER ->
                 LocklessEnqueue(b, w, l.mode,
                     IF w.head = Nobody THEN SleepAndRetry(l)
                     ELSE [l EXCEPT !.pc = "LWLockAttemptLock: link", !.seen = [tail |-> w.tail]])

LocklessAttempt_Cas(b, l) ==
    IF word = l.seen THEN LocklessAttempt_Decide(b, l)
    ELSE LocklessAttempt_Read(b, l, "LWLockAttemptLock: reread")

\* A newcomer at the tail links the old tail to itself.
Attempt_Link(b, l) ==
    /\ link' = [link EXCEPT ![l.seen.tail] = b]
    /\ Become(b, SleepAndRetry(l))
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays, waitMode>>

Release_Read(b, l) ==
    /\ Become(b, [Releasing(l) EXCEPT !.pc = "LWLockRelease: CAS", !.seen = word])
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays, slots>>

\* The swap that leaves the word as w.  If a walker is at work, its swap will fail and it will see.
LocklessReleaseTo(b, w) ==
    /\ IF LocklessWakeupDue(w) /\ ~w.wakeUpLock
       THEN LET locked == [w EXCEPT !.wakeUpLock = TRUE]
            IN  word' = locked /\ Become(b, FirstRound(Releasing(Idle), locked))
       ELSE word' = w /\ Become(b, Idle)
    /\ UNCHANGED <<queue, waiting, sem, var, strays, slots>>

Release_Cas(b, l, w) == IF word = l.seen THEN LocklessReleaseTo(b, w) ELSE Release_Read(b, l)

-----------------------------------------------------------------------------
(* The wait list.  A walker goes over the queue that it saw in the word,   *)
(* edits the links in place, and tries to install the new ends.  If that   *)
(* fails it keeps its picks, and its next round looks only at what was     *)
(* added.                                                                  *)

\* A walker waits while the link that it needs is missing.
Awaited(walk) == IF walk.at = walk.old.head THEN walk.old.tail ELSE walk.at
Following(walk) == IF Awaited(walk) = walk.new.tail THEN Nobody ELSE link[Awaited(walk)]
LinkMissing(walk) == Awaited(walk) # walk.new.tail /\ link[Awaited(walk)] = Nobody

\* Makes next follow the walk's prev, or be its head.
Linked(links, walk, next) == IF walk.prev = Nobody THEN links ELSE [links EXCEPT ![walk.prev] = next]
Headed(walk, next) == IF walk.prev = Nobody THEN [walk EXCEPT !.new.head = next] ELSE walk

Advanced(l, walk, next) ==
    Moved(l, [walk EXCEPT !.at = next, !.new.tail = IF next = Nobody THEN walk.prev ELSE @])

\* At the old stretch: put what is left of it in its place, and go on behind it.
Wakeup_Splice(b, l, walk, next) ==
    LET kept == walk.kept
        front == IF kept.head = Nobody THEN next ELSE kept.head
        rejoined == IF kept.tail \in {Nobody, walk.old.tail} THEN link
                    ELSE [link EXCEPT ![kept.tail] = next]
    IN  /\ link' = Linked(rejoined, walk, front)
        /\ Become(b, Advanced(l, [Headed(walk, front) EXCEPT
                                     !.prev = IF kept.tail = Nobody THEN @ ELSE kept.tail], next))

\* At a waiter: pick all who wait until free, then one writer or every reader.
Wakeup_Visit(b, l, walk, next) ==
    LET mode == waitMode[walk.at]
        picks == IF LastPickFirst THEN <<walk.at>> \o l.picks ELSE Append(l.picks, walk.at)
        lockers == IF mode = "until-free" THEN walk.lockers ELSE mode
    IN  IF mode # "until-free" /\ walk.lockers = "exclusive"
        THEN UNCHANGED link /\ Become(b, Moved(l, [walk EXCEPT !.at = Nobody]))
        ELSE IF mode = "exclusive" /\ walk.lockers = "shared"
        THEN UNCHANGED link /\ Become(b, Advanced(l, [walk EXCEPT !.prev = walk.at], next))
        ELSE /\ link' = Linked(link, walk, next)
             /\ Become(b, Advanced([l EXCEPT !.picks = picks],
                                   [Headed(walk, next) EXCEPT !.lockers = lockers], next))

Wakeup_Walk(b, l) ==
    /\ ~LinkMissing(l.walk)
    /\ IF l.walk.at = l.walk.old.head THEN Wakeup_Splice(b, l, l.walk, Following(l.walk))
       ELSE Wakeup_Visit(b, l, l.walk, Following(l.walk))
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays, waitMode>>

\* The swap that puts the walk's ends into w, and leaves b holding the lock as `holds`.
Install(b, l, w, holds) ==
    /\ IF word # l.seen THEN UNCHANGED <<word, queue>> /\ Become(b, NextRound(l))
       ELSE /\ word' = [w EXCEPT !.head = l.walk.new.head, !.tail = l.walk.new.tail]
            /\ queue' = Without(Range(l.picks))
            /\ Become(b, PostPicks([Idle EXCEPT !.call = l.call, !.holds = holds, !.picks = l.picks]))
    /\ UNCHANGED <<waiting, sem, var, strays, slots>>

LocklessWakeup_Cas(b, l) ==
    IF l.call = "LWLockUpdateVar" THEN Install(b, l, [word EXCEPT !.lockVar = FALSE], l.holds)
    ELSE Install(b, l, LocklessAfterPass([word EXCEPT !.wakeUpLock = FALSE], l), "none")

-----------------------------------------------------------------------------
(* The variable.  A waiter takes LOCK_VAR, compares, and gives it up in    *)
(* the swap with which it queues.  After taking the flag, both sides still *)
(* expect the word without it, so their next swap usually fails once.      *)

LocklessVar_ReadWord(b, l) ==
    /\ Become(b, IF ~word.exclusive THEN Found(Forget(l), "free")
                 ELSE IF word.lockVar THEN Goto(Forget(l), "LWLockConflictsWithVar: spin")
                 ELSE [l EXCEPT !.pc = "LWLockConflictsWithVar: lock", !.seen = word])
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays, slots>>

\* After a spin the patch does not look at the exclusive bit again.
Var_Spin(b, l) ==
    /\ ~word.lockVar
    /\ Become(b, [l EXCEPT !.pc = "LWLockConflictsWithVar: lock", !.seen = word])
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays, slots>>

Var_Lock(b, l) ==
    IF word # l.seen THEN LocklessVar_ReadWord(b, l)
    ELSE /\ word' = [word EXCEPT !.lockVar = TRUE]
         /\ Become(b, Goto(l, "LWLockConflictsWithVar: read variable"))
         /\ UNCHANGED <<queue, waiting, sem, var, strays, slots>>

LocklessVar_ReadValue(b, l) ==
    /\ Become(b, IF var = l.old THEN Goto(l, "LWLockConflictsWithVar: CAS")
                 ELSE [Forget(l) EXCEPT !.result = "changed",
                                        !.pc = "LWLockConflictsWithVar: unlock"])
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays, slots>>

\* Any operation that only gives up LOCK_VAR.
Var_Unlock(b, next) ==
    /\ word' = [word EXCEPT !.lockVar = FALSE]
    /\ Become(b, next)
    /\ UNCHANGED <<queue, waiting, sem, var, strays, slots>>

\* If the swap queues b, it goes on as `queued`.
Var_Cas(b, l, queued) ==
    IF word # l.seen THEN FailedCas(b, l) /\ UNCHANGED slots
    ELSE IF word.exclusive
    THEN LocklessEnqueue(b, [word EXCEPT !.lockVar = FALSE], "until-free", Forget(queued))
    ELSE Var_Unlock(b, Found(Forget(l), "free"))

\* The patch asks its own lwWaiting whether the swap queued it, and takes "no" for a free lock.
Var_ReadWaiting(b, l) ==
    /\ Become(b, IF waiting[b] = "no" THEN Found(l, "free") ELSE SleepAndLook(l))
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays, slots>>

\* LWLockUpdateVar and LWLockReleaseClearVar both start with these two.
Update_Lock(b, next) ==
    /\ ~word.lockVar
    /\ word' = [word EXCEPT !.lockVar = TRUE]
    /\ Become(b, next)
    /\ UNCHANGED <<queue, waiting, sem, var, strays, slots>>

Update_Store(b, next) ==
    /\ var' \in Values
    /\ Become(b, next)
    /\ UNCHANGED <<word, queue, waiting, sem, strays, slots>>

-----------------------------------------------------------------------------
(* The lock's own steps, by where the backend stands.  There is no default *)
(* case: TLC stops with an error at a place that has no step.              *)

\* The semaphores are used as in LWLock.tla.
StockSteps ==
    {"idle", "PGSemaphoreLock", "PGSemaphoreUnlock: give back", "LWLockWakeup: clear lwWaiting",
     "LWLockWakeup: post", "LWLockWaitForVar: return"}

LocklessStep(b) ==
    LET l == local[b]
        pc == l.pc
    IN  CASE pc \in StockSteps -> Step(b) /\ UNCHANGED slots
          [] pc = "LWLockAttemptLock" -> LocklessAttempt_Read(b, l, "LWLockAttemptLock: reread")
          [] pc = "LWLockAttemptLock: reread" ->
                 LocklessAttempt_Read(b, l, "LWLockAttemptLock: last reread")
          [] pc = "LWLockAttemptLock: last reread" -> Attempt_Read(b, l) /\ UNCHANGED slots
          [] pc = "LWLockAttemptLock: CAS" -> LocklessAttempt_Cas(b, l)
          [] pc = "LWLockAttemptLock: link" -> Attempt_Link(b, l)
          [] pc = "LWLockRelease" -> Release_Read(b, l)
          [] pc = "LWLockRelease: CAS" -> Release_Cas(b, l, Freed(l))
          [] pc = "LWLockWakeup: walk" -> Wakeup_Walk(b, l)
          [] pc = "LWLockWakeup: CAS" -> LocklessWakeup_Cas(b, l)
          [] pc = "LWLockConflictsWithVar" -> LocklessVar_ReadWord(b, l)
          [] pc = "LWLockConflictsWithVar: spin" -> Var_Spin(b, l)
          [] pc = "LWLockConflictsWithVar: lock" -> Var_Lock(b, l)
          [] pc = "LWLockConflictsWithVar: read variable" -> LocklessVar_ReadValue(b, l)
          [] pc = "LWLockConflictsWithVar: unlock" ->
                 Var_Unlock(b, Goto(l, "LWLockWaitForVar: return"))
          [] pc = "LWLockConflictsWithVar: CAS" ->
                 Var_Cas(b, l, Goto(l, "LWLockConflictsWithVar: reread lwWaiting"))
          [] pc = "LWLockConflictsWithVar: reread lwWaiting" -> Var_ReadWaiting(b, l)
          [] pc = "LWLockUpdateVar" ->
                 Update_Lock(b, [l EXCEPT !.pc = "LWLockUpdateVar: store", !.seen = word])
          [] pc = "LWLockUpdateVar: store" -> Update_Store(b, FirstRound(l, l.seen))
          [] pc = "LWLockReleaseClearVar" -> Update_Lock(b, Goto(l, "LWLockReleaseClearVar: store"))
          [] pc = "LWLockReleaseClearVar: store" -> Update_Store(b, Goto(l, "LWLockRelease"))

-----------------------------------------------------------------------------

\* A variant passes its own step.  The world outside the lock is that of LWLock.tla.
LocklessNext(step(_)) == \E b \in Backends : step(b) \/ ((Call(b) \/ StrayPost(b)) /\ UNCHANGED slots)

LocklessSpec == LocklessInit /\ [][LocklessNext(LocklessStep)]_locklessVars
=============================================================================
