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
(***************************************************************************)
EXTENDS LWLockContract

CONSTANTS
    Rereads,       \* whether a blocked locker reads the word up to twice more: from v3 on
    LastPickFirst  \* whether a waker posts its picks in reverse order: up to v5

VARIABLES
    link,     \* link[b]: b's lwWaitLink
    waitMode  \* waitMode[b]: b's lwWaitMode
slots == <<link, waitMode>>
locklessVars == <<vars, slots>>

\* Here `queue` is bookkeeping, which no step reads: who has joined, and has not been taken off.

Nobody == "none"

LocklessInit ==
    /\ InitWith([count |-> 0, exclusive |-> FALSE, releaseOk |-> TRUE, lockVar |-> FALSE,
                 wakeUpLock |-> FALSE, head |-> Nobody, tail |-> Nobody])
    /\ link = Each(Nobody) /\ waitMode = Each("none")

\* A step that changes only b's locals, and one that changes the word too.
Just(b, l) == Become(b, l) /\ UNCHANGED <<word, queue, waiting, sem, var, strays, slots>>
Write(b, w, l) == word' = w /\ Become(b, l) /\ UNCHANGED <<queue, waiting, sem, var, strays, slots>>

Expecting(l, w, pc) == [l EXCEPT !.seen = w, !.pc = pc]
Forget(l) == [l EXCEPT !.seen = FreeWord]

-----------------------------------------------------------------------------
(* Taking the lock, or joining its queue.                                  *)

\* The swap that puts b on the queue of w.
Join(b, w, mode, next) ==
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

\* Any read of the word by LWLockAttemptLock, a failed swap included.
Try_Read(b, l, reread) ==
    Just(b, IF Rereads /\ l.call # "LWLockConditionalAcquire" /\ ~FreeFor(word, l.mode)
            THEN Goto(Forget(l), reread) ELSE Expecting(l, word, "LWLockAttemptLock: CAS"))

SleepAndRetry(l) == SleepThen([Forget(l) EXCEPT !.try = "woken"], "LWLockAttemptLock")

\* The swap that succeeds.  Waking a locker cleared RELEASE_OK, so the locker's next swap sets it.
Try_Decide(b, l) ==
    LET w == [word EXCEPT !.releaseOk = @ \/ l.try = "woken"]
    IN  CASE FreeFor(w, l.mode) -> Write(b, Taken(w, l.mode), Granted(l))
          [] l.call = "LWLockConditionalAcquire" -> Just(b, Return(l))
          [] l.call = "LWLockAcquireOrWait" -> Join(b, w, "until-free", SleepThen(Forget(l), "return"))
          [] OTHER -> Join(b, w, l.mode,
                           IF w.head = Nobody THEN SleepAndRetry(l)
                           ELSE Expecting(l, [tail |-> w.tail], "LWLockAttemptLock: link"))

Try_Cas(b, l) ==
    IF word = l.seen THEN Try_Decide(b, l) ELSE Try_Read(b, l, "LWLockAttemptLock: reread")

Try_Link(b, l) ==
    /\ link' = [link EXCEPT ![l.seen.tail] = b]
    /\ Become(b, SleepAndRetry(l))
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays, waitMode>>

-----------------------------------------------------------------------------
(* The walk.  A walker goes over the queue that it saw in the word, edits  *)
(* the links in place, and tries to install the new ends.  If that fails   *)
(* it keeps its picks, and its next round looks only at what was added.    *)

NoEnds == [head |-> Nobody, tail |-> Nobody]
Ends(w) == [head |-> w.head, tail |-> w.tail]

\* A walker has one more local, `walk`.
Walking(l) == "walk" \in DOMAIN l
Moved(l, walk) ==
    [walk |-> walk] @@ Goto(l, IF walk.at = Nobody THEN "LWLockWakeup: CAS" ELSE "LWLockWakeup: walk")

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

\* A walker waits while the link that it needs is missing.
Awaited(walk) == IF walk.at = walk.old.head THEN walk.old.tail ELSE walk.at
Following(walk) == IF Awaited(walk) = walk.new.tail THEN Nobody ELSE link[Awaited(walk)]
LinkMissing(walk) == Awaited(walk) # walk.new.tail /\ link[Awaited(walk)] = Nobody

\* Makes next follow the walk's prev, or be its head.
Linked(links, walk, next) == IF walk.prev = Nobody THEN links ELSE [links EXCEPT ![walk.prev] = next]
Headed(walk, next) == IF walk.prev = Nobody THEN [walk EXCEPT !.new.head = next] ELSE walk

Advance(b, l, walk, next) ==
    Become(b, Moved(l, [walk EXCEPT !.at = next, !.new.tail = IF next = Nobody THEN walk.prev ELSE @]))

\* At the old stretch: put what is left of it in its place, and go on behind it.
Walk_Splice(b, l, walk, next) ==
    LET kept == walk.kept
        front == IF kept.head = Nobody THEN next ELSE kept.head
        rejoined == IF kept.tail \in {Nobody, walk.old.tail} THEN link
                    ELSE [link EXCEPT ![kept.tail] = next]
    IN  /\ link' = Linked(rejoined, walk, front)
        /\ Advance(b, l, [Headed(walk, front) EXCEPT
                             !.prev = IF kept.tail = Nobody THEN @ ELSE kept.tail], next)

\* At a waiter: pick all who wait until free, then one writer or every reader.
Walk_Visit(b, l, walk, next) ==
    LET mode == waitMode[walk.at]
        picks == IF LastPickFirst THEN <<walk.at>> \o l.picks ELSE Append(l.picks, walk.at)
        lockers == IF mode = "until-free" THEN walk.lockers ELSE mode
    IN  IF mode # "until-free" /\ walk.lockers = "exclusive"
        THEN UNCHANGED link /\ Become(b, Moved(l, [walk EXCEPT !.at = Nobody]))
        ELSE IF mode = "exclusive" /\ walk.lockers = "shared"
        THEN UNCHANGED link /\ Advance(b, l, [walk EXCEPT !.prev = walk.at], next)
        ELSE /\ link' = Linked(link, walk, next)
             /\ Advance(b, [l EXCEPT !.picks = picks],
                        [Headed(walk, next) EXCEPT !.lockers = lockers], next)

Walk_Step(b, l) ==
    /\ ~LinkMissing(l.walk)
    /\ IF l.walk.at = l.walk.old.head THEN Walk_Splice(b, l, l.walk, Following(l.walk))
       ELSE Walk_Visit(b, l, l.walk, Following(l.walk))
    /\ UNCHANGED <<word, queue, waiting, sem, var, strays, waitMode>>

\* The swap that puts the walk's ends into w, and leaves b holding the lock as `holds`.
Install(b, l, w, holds) ==
    IF word # l.seen THEN Just(b, NextRound(l))
    ELSE /\ word' = [w EXCEPT !.head = l.walk.new.head, !.tail = l.walk.new.tail]
         /\ queue' = Without(Range(l.picks))
         /\ Become(b, PostPicks([Idle EXCEPT !.call = l.call, !.holds = holds, !.picks = l.picks]))
         /\ UNCHANGED <<waiting, sem, var, strays, slots>>

Settled(w, l) == [w EXCEPT !.releaseOk = l.walk.lockers = "none"]

Walk_Cas(b, l) ==
    IF l.call = "LWLockUpdateVar" THEN Install(b, l, [word EXCEPT !.lockVar = FALSE], l.holds)
    ELSE Install(b, l, Settled([word EXCEPT !.wakeUpLock = FALSE], l), "none")

-----------------------------------------------------------------------------
(* Releasing.                                                              *)

Releasing(l) == [l EXCEPT !.call = IF @ = "none" THEN "LWLockRelease" ELSE @]

\* Every release clears LOCK_VAR, whoever has it.
Freed(l) ==
    [(IF l.holds = "shared" THEN SubShared(word) ELSE FlipExclusive(word)) EXCEPT !.lockVar = FALSE]

PassDue(w) == w.head # Nobody /\ w.releaseOk /\ FreeFor(w, "exclusive")

Free_Read(b, l) == Just(b, Expecting(Releasing(l), word, "LWLockRelease: CAS"))

\* The swap that leaves the word as w.  If a walker is at work, its swap will fail and it will see.
Free_Decide(b, w) ==
    IF PassDue(w) /\ ~w.wakeUpLock
    THEN LET locked == [w EXCEPT !.wakeUpLock = TRUE]
         IN  Write(b, locked, FirstRound(Releasing(Idle), locked))
    ELSE Write(b, w, Idle)

Free_Cas(b, l, w) == IF word = l.seen THEN Free_Decide(b, w) ELSE Free_Read(b, l)

-----------------------------------------------------------------------------
(* The variable.  A waiter takes LOCK_VAR, compares, and gives it up in    *)
(* the swap with which it queues.  After taking the flag, both sides still *)
(* expect the word without it, so their next swap usually fails once.      *)

Look_Read(b, l) ==
    Just(b, IF ~word.exclusive THEN Found(Forget(l), "free")
            ELSE IF word.lockVar THEN Goto(Forget(l), "LWLockConflictsWithVar: spin")
            ELSE Expecting(l, word, "LWLockConflictsWithVar: lock"))

\* After a spin the patch does not look at the exclusive bit again.
Look_Spin(b, l) == ~word.lockVar /\ Just(b, Expecting(l, word, "LWLockConflictsWithVar: lock"))

Look_Lock(b, l) ==
    IF word # l.seen THEN Look_Read(b, l)
    ELSE Write(b, [word EXCEPT !.lockVar = TRUE], Goto(l, "LWLockConflictsWithVar: read variable"))

Look_Compare(b, l) ==
    Just(b, IF var = l.old THEN Goto(l, "LWLockConflictsWithVar: CAS")
            ELSE [Forget(l) EXCEPT !.result = "changed", !.pc = "LWLockConflictsWithVar: unlock"])

Look_Unlock(b, l) == Write(b, [word EXCEPT !.lockVar = FALSE], Goto(l, "LWLockWaitForVar: return"))

\* If the swap queues b, it goes on as `queued`.
Look_Cas(b, l, queued) ==
    LET w == [word EXCEPT !.lockVar = FALSE]
    IN  IF word # l.seen THEN Just(b, [l EXCEPT !.seen = word])
        ELSE IF w.exclusive THEN Join(b, w, "until-free", Forget(queued))
        ELSE Write(b, w, Found(Forget(l), "free"))

SleepAndLook(l) == SleepThen(l, "LWLockConflictsWithVar")

\* The patch asks its own lwWaiting whether the swap queued it, and takes "no" for a free lock.
Look_Reread(b, l) == Just(b, IF waiting[b] = "no" THEN Found(l, "free") ELSE SleepAndLook(l))

Set_Lock(b, l, next) == ~word.lockVar /\ Write(b, [word EXCEPT !.lockVar = TRUE], next)

Set_Store(b, next) ==
    /\ var' \in Values
    /\ Become(b, next)
    /\ UNCHANGED <<word, queue, waiting, sem, strays, slots>>

-----------------------------------------------------------------------------

StockSteps ==
    {"idle", "PGSemaphoreLock", "PGSemaphoreUnlock: give back", "LWLockWakeup: clear lwWaiting",
     "LWLockWakeup: post", "LWLockWaitForVar: return"}

LocklessStep(b) ==
    LET l == local[b]
        pc == l.pc
    IN  CASE pc \in StockSteps -> Step(b) /\ UNCHANGED slots
          [] pc = "LWLockAttemptLock" -> Try_Read(b, l, "LWLockAttemptLock: reread")
          [] pc = "LWLockAttemptLock: reread" -> Try_Read(b, l, "LWLockAttemptLock: last reread")
          [] pc = "LWLockAttemptLock: last reread" -> Just(b, Expecting(l, word, "LWLockAttemptLock: CAS"))
          [] pc = "LWLockAttemptLock: CAS" -> Try_Cas(b, l)
          [] pc = "LWLockAttemptLock: link" -> Try_Link(b, l)
          [] pc = "LWLockRelease" -> Free_Read(b, l)
          [] pc = "LWLockRelease: CAS" -> Free_Cas(b, l, Freed(l))
          [] pc = "LWLockWakeup: walk" -> Walk_Step(b, l)
          [] pc = "LWLockWakeup: CAS" -> Walk_Cas(b, l)
          [] pc = "LWLockConflictsWithVar" -> Look_Read(b, l)
          [] pc = "LWLockConflictsWithVar: spin" -> Look_Spin(b, l)
          [] pc = "LWLockConflictsWithVar: lock" -> Look_Lock(b, l)
          [] pc = "LWLockConflictsWithVar: read variable" -> Look_Compare(b, l)
          [] pc = "LWLockConflictsWithVar: unlock" -> Look_Unlock(b, l)
          [] pc = "LWLockConflictsWithVar: CAS" ->
                 Look_Cas(b, l, Goto(l, "LWLockConflictsWithVar: reread lwWaiting"))
          [] pc = "LWLockConflictsWithVar: reread lwWaiting" -> Look_Reread(b, l)
          [] pc = "LWLockUpdateVar" -> Set_Lock(b, l, Expecting(l, word, "LWLockUpdateVar: store"))
          [] pc = "LWLockUpdateVar: store" -> Set_Store(b, FirstRound(l, l.seen))
          [] pc = "LWLockReleaseClearVar" -> Set_Lock(b, l, Goto(l, "LWLockReleaseClearVar: store"))
          [] pc = "LWLockReleaseClearVar: store" -> Set_Store(b, Goto(l, "LWLockRelease"))

\* A version passes its own step.
LocklessNext(step(_)) == \E b \in Backends : step(b) \/ ((Call(b) \/ StrayPost(b)) /\ UNCHANGED slots)

LocklessSpec == LocklessInit /\ [][LocklessNext(LocklessStep)]_locklessVars
=============================================================================
