------------------------------- MODULE Sinval -------------------------------
(***************************************************************************)
(* The shared invalidation queue of PostgreSQL 18 (sinvaladt.c, sinval.c), *)
(* under sequential consistency.  channel/Channel.tla is its contract.     *)
(*                                                                         *)
(* Writers add to a ring, and each reader follows with its own cursor.     *)
(* As the ring fills, a cleanup signals the reader furthest behind, which  *)
(* catches up and then runs a cleanup itself, to pass the signal on.  When *)
(* the ring is short of room, a cleanup resets the readers in the way.     *)
(*                                                                         *)
(* A step is one lock acquisition, or one access that the two LWLocks do   *)
(* not order, with the plain code and the releases that follow it.  An     *)
(* access under msgnumLock is one step.                                    *)
(*                                                                         *)
(* The code is written as functions of s, a record of all the variables.   *)
(* A step gives the set of states that can follow: none if it must wait.   *)
(* In [s EXCEPT !.seg.x = @ + 1], @ is the old value: it is s.seg.x++.     *)
(***************************************************************************)
EXTENDS Integers, Sequences, FiniteSets, TLC

CONSTANTS
    Writers,         \* the backends that send.  Those that are not Readers too are sendOnly.
    Readers,         \* the backends that receive
    Stuck,           \* the readers that never do, signalled or not
    Transient,       \* the backends that leave and join again
    RingSize,        \* MAXNUMMESSAGES
    Wraparound,      \* MSGNUMWRAPAROUND
    CleanupMin,      \* CLEANUP_MIN
    CleanupQuantum,  \* CLEANUP_QUANTUM
    SigThreshold,    \* SIG_THRESHOLD
    WriteQuantum,    \* WRITE_QUANTUM
    ReadBatch,       \* MAXINVALMSGS
    LongestSend,     \* the most messages in one call
    Serials          \* a message is its serial number, modulo this

Backends == Writers \cup Readers

ASSUME Stuck \subseteq Readers /\ Transient \subseteq Backends
ASSUME Wraparound > 0 /\ Wraparound % RingSize = 0
ASSUME {CleanupMin, CleanupQuantum, WriteQuantum} \subseteq 1..(RingSize - 1)
ASSUME SigThreshold \in 0..(RingSize - 1) /\ ReadBatch > 0 /\ LongestSend > 0

\* Serial numbers that repeat every second lap keep the states finite, while each store still
\* differs from what it overwrites.  A model that is only about signals makes all messages alike.
SignalsOnly == Serials = 1
ASSUME SignalsOnly \/ Serials = 2 * RingSize

Reset == <<-1>>    \* what SIGetDataEntries gives in place of messages
Garbled == <<-2>>  \* the inbox of a backend that was given something that it was not owed

VARIABLES
    seg,       \* SISeg
    slot,      \* slot[b]: b's ProcState
    local,     \* local[b]: where b is in the code, and its private variables
    inFlight,  \* the backends for which a catch-up signal is on its way
    serial,    \* of the next message.  This and the next are bookkeeping, and steer nothing.
    inbox      \* inbox[b]: what b is owed, by the rules of Channel.tla
vars == <<seg, slot, local, inFlight, serial, inbox>>

Now == [seg |-> seg, slot |-> slot, local |-> local, inFlight |-> inFlight, serial |-> serial,
        inbox |-> inbox]
Become(s) ==
    /\ seg' = s.seg /\ slot' = s.slot /\ local' = s.local /\ inFlight' = s.inFlight
    /\ serial' = s.serial /\ inbox' = s.inbox

\* The cursor of an absent, reset or sendOnly backend means nothing, and is kept at 0 here.
Vacant ==
    [active |-> FALSE, sendOnly |-> FALSE, nextMsgNum |-> 0, resetState |-> FALSE,
     signaled |-> FALSE, hasMessages |-> FALSE]
Joined(b, max) ==
    IF b \in Readers THEN [Vacant EXCEPT !.active = TRUE, !.nextMsgNum = max]
    ELSE [Vacant EXCEPT !.active = TRUE, !.sendOnly = TRUE]

\* A local goes back to its value here once it is dead, so that it splits no states.
Idle ==
    [pc        |-> "idle",  \* the next step, as "function" or "function: operation"
     call      |-> "none",  \* the public call under way
     writeLock |-> FALSE,   \* holds SInvalWriteLock
     readLock  |-> "none",  \* holds SInvalReadLock: "shared" or "exclusive"
     left      |-> 0,       \* messages still to send, this batch included
     unflagged |-> {},      \* readers whose hasMessages this batch has yet to set
     max       |-> 0,       \* a reader's copy of maxMsgNum
     needSig   |-> {},      \* whom a cleanup has picked to signal
     pending   |-> FALSE,   \* catchupInterruptPending
     due       |-> 0]       \* bookkeeping: how much of its inbox this receive must get

\* TLCEval(e) is e.  It keeps TLC from building an array lazily.
Each(value(_)) == TLCEval([b \in Backends |-> value(b)])

\* Everyone has joined, and the ring holds stale messages.
Init ==
    /\ seg = [minMsgNum |-> 0, maxMsgNum |-> 0, nextThreshold |-> CleanupMin,
              buffer |-> TLCEval([i \in 0..(RingSize - 1) |-> (RingSize + i) % Serials])]
    /\ slot = Each(LAMBDA b : Joined(b, 0)) /\ local = Each(LAMBDA b : Idle)
    /\ inFlight = {} /\ serial = 0 /\ inbox = Each(LAMBDA b : <<>>)

-----------------------------------------------------------------------------

Min(x, y) == IF x < y THEN x ELSE y
Max(x, y) == IF x > y THEN x ELSE y
Least(set) == CHOOSE x \in set : \A y \in set : x <= y

Goto(s, b, pc) == [s EXCEPT !.local[b].pc = pc]
Return(s, b) == [s EXCEPT !.local[b] = [Idle EXCEPT !.pending = s.local[b].pending]]

WriteLockFree(s) == \A b \in Backends : ~s.local[b].writeLock
ReadLockFree(s) == \A b \in Backends : s.local[b].readLock = "none"
ReadLockSharable(s) == \A b \in Backends : s.local[b].readLock # "exclusive"

Listeners(s) == {b \in Readers : s.slot[b].active}
Batch(s, b) == Min(s.local[b].left, WriteQuantum)  \* nthistime; 0 in a reader
Ring(s, from, n) == TLCEval([i \in 1..n |-> s.seg.buffer[(from + i - 1) % RingSize]])

-----------------------------------------------------------------------------
(* Bookkeeping.  It looks at no cursor and at nothing in the ring.         *)

NoteSent(s, n) ==
    LET batch == [i \in 1..n |-> (s.serial + i - 1) % Serials]
        owed(b) == IF b \in Listeners(s) /\ s.inbox[b] # Reset THEN s.inbox[b] \o batch
                   ELSE s.inbox[b]
    IN  [s EXCEPT !.serial = (@ + n) % Serials, !.inbox = Each(owed)]

NoteRoomWanted(s, n) ==
    [s EXCEPT !.inbox = Each(LAMBDA b : IF Len(@[b]) + n > RingSize THEN Reset ELSE @[b])]

NoteGot(s, b, got) ==
    LET n == Len(got)
        owed == s.inbox[b]
    IN  IF got = Reset THEN [s EXCEPT !.inbox[b] = <<>>, !.local[b].due = 0]
        ELSE IF n > Len(owed) \/ got # SubSeq(owed, 1, n) THEN [s EXCEPT !.inbox[b] = Garbled]
        ELSE [s EXCEPT !.inbox[b] = SubSeq(owed, n + 1, Len(owed)),
                       !.local[b].due = Max(0, @ - n)]

\* How much of b's inbox comes from batches whose writer has released the lock.
Settled(s, b) ==
    LET flagging == {w \in Writers : s.local[w].pc = "SIInsertDataEntries: set hasMessages"}
    IN  IF flagging = {} \/ s.inbox[b] = Reset THEN Len(s.inbox[b])
        ELSE Max(0, Len(s.inbox[b]) - Batch(s, CHOOSE w \in flagging : TRUE))

-----------------------------------------------------------------------------
(* SIInsertDataEntries.                                                    *)

Stored(s, n) ==
    LET offset(i) == (i - s.seg.maxMsgNum) % RingSize
    IN  [s EXCEPT !.seg.buffer = TLCEval(
            [i \in DOMAIN @ |-> IF offset(i) < n THEN (s.serial + offset(i)) % Serials ELSE @[i]])]

Store(s, b) == Goto(Stored(s, Batch(s, b)), b, "SIInsertDataEntries: set maxMsgNum")

\* The head of the loop that makes room.  Every cleanup by a writer comes back here.
CheckRoom(s, b) ==
    LET numMsgs == s.seg.maxMsgNum - s.seg.minMsgNum
    IN  IF numMsgs + Batch(s, b) > RingSize \/ numMsgs >= s.seg.nextThreshold
        THEN Goto(s, b, "SICleanupQueue")
        ELSE Store(s, b)

Insert_Lock(s, b) ==
    IF WriteLockFree(s) THEN {CheckRoom([s EXCEPT !.local[b].writeLock = TRUE], b)} ELSE {}

EndBatch(s, b) ==
    IF s.local[b].left = Batch(s, b) THEN Return(s, b)
    ELSE [s EXCEPT !.local[b].left = @ - Batch(s, b), !.local[b].writeLock = FALSE,
                   !.local[b].pc = "SIInsertDataEntries"]

FlagNext(s, b) ==
    IF s.local[b].unflagged = {} THEN EndBatch(s, b)
    ELSE Goto(s, b, "SIInsertDataEntries: set hasMessages")

\* The C sets a sendOnly backend's flag too, which nobody reads.
Insert_Publish(s, b) ==
    {FlagNext([NoteSent(s, Batch(s, b)) EXCEPT !.seg.maxMsgNum = @ + Batch(s, b),
                                               !.local[b].unflagged = Listeners(s)], b)}

Flagged(s, b, r) ==
    FlagNext([s EXCEPT !.slot[r].hasMessages = TRUE, !.local[b].unflagged = @ \ {r}], b)

\* In any order: the C follows pgprocnos, which joins and exits shuffle.
Insert_Flag(s, b) == {Flagged(s, b, r) : r \in s.local[b].unflagged}

-----------------------------------------------------------------------------
(* SICleanupQueue.  A writer comes with the write lock and minFree > 0.  A *)
(* reader that passes on its signal has neither.                           *)

Cleanup_WriteLock(s, b) ==
    IF WriteLockFree(s)
    THEN {[s EXCEPT !.local[b].writeLock = TRUE, !.local[b].pc = "SICleanupQueue"]} ELSE {}

Tracked(s) ==
    {r \in Backends : s.slot[r].active /\ ~s.slot[r].resetState /\ ~s.slot[r].sendOnly}

InTheWay(s, minFree) ==
    {r \in Tracked(s) : s.slot[r].nextMsgNum < s.seg.maxMsgNum - RingSize + minFree}

\* Resets the victims, and finds the oldest message that anyone else needs.
Swept(s, victims) ==
    LET cursors == {s.slot[r].nextMsgNum : r \in Tracked(s) \ victims}
        swept(r) == IF r \notin victims THEN s.slot[r]
                    ELSE [s.slot[r] EXCEPT !.resetState = TRUE, !.nextMsgNum = 0]
    IN  [s EXCEPT !.slot = Each(swept), !.seg.minMsgNum = Least(cursors \cup {s.seg.maxMsgNum})]

\* Whom to signal: nobody, or any one of those who tie for last.
Picks(s) ==
    LET minsig == s.seg.maxMsgNum - SigThreshold
        far == {r \in Tracked(s) : s.slot[r].nextMsgNum < minsig /\ ~s.slot[r].signaled}
        last == {r \in far : \A o \in far : s.slot[r].nextMsgNum <= s.slot[o].nextMsgNum}
    IN  IF far = {} THEN {{}} ELSE {{r} : r \in last}

Rebased(s) ==
    LET rebased(r) == IF r \notin Tracked(s) THEN s.slot[r]
                      ELSE [s.slot[r] EXCEPT !.nextMsgNum = @ - Wraparound]
    IN  [s EXCEPT !.seg.minMsgNum = @ - Wraparound, !.seg.maxMsgNum = @ - Wraparound,
                  !.slot = Each(rebased)]

\* To signal, it drops both locks.  A writer must then take the write lock again.
EndCleanup(s, b) ==
    LET numMsgs == s.seg.maxMsgNum - s.seg.minMsgNum
        needSig == s.local[b].needSig
        marked(r) == IF r \in needSig THEN [s.slot[r] EXCEPT !.signaled = TRUE] ELSE s.slot[r]
        t == [s EXCEPT !.seg.nextThreshold =
                           IF numMsgs < CleanupMin THEN CleanupMin
                           ELSE (numMsgs \div CleanupQuantum + 1) * CleanupQuantum,
                       !.slot = Each(marked), !.inFlight = @ \cup needSig,
                       !.local[b].needSig = {}, !.local[b].readLock = "none"]
    IN  IF Batch(s, b) = 0 THEN Return(t, b)
        ELSE IF needSig = {} THEN CheckRoom(t, b)
        ELSE [t EXCEPT !.local[b].writeLock = FALSE, !.local[b].pc = "SICleanupQueue: relock"]

CleanupWith(s, b, victims, picks(_)) ==
    LET t == Swept(NoteRoomWanted(s, Batch(s, b)), victims)
        picked(who) == [t EXCEPT !.local[b].needSig = who, !.local[b].readLock = "exclusive"]
    IN  IF ~ReadLockFree(s) THEN {}
        ELSE IF t.seg.minMsgNum >= Wraparound
             THEN {Goto(picked(who), b, "SICleanupQueue: wrap") : who \in picks(t)}
             ELSE {EndCleanup(picked(who), b) : who \in picks(t)}

Cleanup(s, b) == CleanupWith(s, b, InTheWay(s, Batch(s, b)), Picks)

\* No one can come between this and the sweep.  It is a step so that a property can name it.
Cleanup_Wrap(s, b) == {EndCleanup(Rebased(s), b)}

Cleanup_Relock(s, b) == Insert_Lock(s, b)

\* HandleCatchupInterrupt, at any later time.  Signals on their way to one backend merge.
Signalled(s, b) ==
    IF b \in s.inFlight THEN {[s EXCEPT !.inFlight = @ \ {b}, !.local[b].pending = TRUE]} ELSE {}

-----------------------------------------------------------------------------
(* SIGetDataEntries, in the loop of ReceiveSharedInvalidMessages.          *)

\* The callbacks run before the next step, with no lock held.
Got(s, b, got) ==
    [NoteGot(s, b, got) EXCEPT
        !.local[b].readLock = "none", !.local[b].max = 0,
        !.local[b].pc = IF got # Reset /\ Len(got) = ReadBatch THEN "SIGetDataEntries"
                        ELSE "ReceiveSharedInvalidMessages: test pending"]

Get_Test(s, b) ==
    {IF s.slot[b].hasMessages THEN Goto(s, b, "SIGetDataEntries: lock") ELSE Got(s, b, <<>>)}

Get_Lock(s, b) ==
    IF ReadLockSharable(s)
    THEN {[s EXCEPT !.local[b].readLock = "shared", !.slot[b].hasMessages = FALSE,
                    !.local[b].pc = "SIGetDataEntries: read maxMsgNum"]}
    ELSE {}

Get_Max(s, b) ==
    {IF s.slot[b].resetState
     THEN Got([s EXCEPT !.slot[b].nextMsgNum = s.seg.maxMsgNum, !.slot[b].resetState = FALSE,
                        !.slot[b].signaled = FALSE], b, Reset)
     ELSE [s EXCEPT !.local[b].max = s.seg.maxMsgNum, !.local[b].pc = "SIGetDataEntries: copy"]}

Get_Copy(s, b) ==
    LET next == s.slot[b].nextMsgNum
        n == Max(0, Min(ReadBatch, s.local[b].max - next))
        t == Got([s EXCEPT !.slot[b].nextMsgNum = next + n], b, Ring(s, next, n))
    IN  {IF next + n >= s.local[b].max THEN [t EXCEPT !.slot[b].signaled = FALSE]
         ELSE [t EXCEPT !.local[b].readLock = "shared",
                        !.local[b].pc = "SIGetDataEntries: set hasMessages"]}

\* It has left messages unread.  So its batch is full, and the loop goes on.
Get_Flag(s, b) ==
    {[s EXCEPT !.slot[b].hasMessages = TRUE, !.local[b].readLock = "none",
               !.local[b].pc = "SIGetDataEntries"]}

Receive_TestPending(s, b) ==
    {IF s.local[b].pending
     THEN [s EXCEPT !.local[b].pending = FALSE, !.local[b].pc = "SICleanupQueue: write lock"]
     ELSE Return(s, b)}

-----------------------------------------------------------------------------
(* Joining and leaving, each under the write lock alone.                   *)

Join(s, b) ==
    IF WriteLockFree(s) THEN {Return([s EXCEPT !.slot[b] = Joined(b, s.seg.maxMsgNum)], b)} ELSE {}

\* A signal is for a process, so the slot's next owner does not get it.
Leave(s, b) ==
    IF WriteLockFree(s)
    THEN {[s EXCEPT !.slot[b] = Vacant, !.local[b] = Idle, !.inFlight = @ \ {b},
                    !.inbox[b] = <<>>]}
    ELSE {}

-----------------------------------------------------------------------------

Step(s, b) ==
    LET pc == s.local[b].pc
    IN  CASE pc = "idle" -> {}
          [] pc = "SIInsertDataEntries" -> Insert_Lock(s, b)
          [] pc = "SIInsertDataEntries: set maxMsgNum" -> Insert_Publish(s, b)
          [] pc = "SIInsertDataEntries: set hasMessages" -> Insert_Flag(s, b)
          [] pc = "SIGetDataEntries" -> Get_Test(s, b)
          [] pc = "SIGetDataEntries: lock" -> Get_Lock(s, b)
          [] pc = "SIGetDataEntries: read maxMsgNum" -> Get_Max(s, b)
          [] pc = "SIGetDataEntries: copy" -> Get_Copy(s, b)
          [] pc = "SIGetDataEntries: set hasMessages" -> Get_Flag(s, b)
          [] pc = "ReceiveSharedInvalidMessages: test pending" -> Receive_TestPending(s, b)
          [] pc = "SICleanupQueue: write lock" -> Cleanup_WriteLock(s, b)
          [] pc = "SICleanupQueue" -> Cleanup(s, b)
          [] pc = "SICleanupQueue: wrap" -> Cleanup_Wrap(s, b)
          [] pc = "SICleanupQueue: relock" -> Cleanup_Relock(s, b)
          [] pc = "SharedInvalBackendInit" -> Join(s, b)
          [] pc = "CleanupInvalidationState" -> Leave(s, b)

Enter(s, b, call, pc) == [s EXCEPT !.local[b].call = call, !.local[b].pc = pc]
Ready(s, b) == s.local[b].pc = "idle" /\ s.slot[b].active

Sends(s, b) ==
    IF b \in Writers /\ Ready(s, b)
    THEN {[Enter(s, b, "SendSharedInvalidMessages", "SIInsertDataEntries")
              EXCEPT !.local[b].left = n] : n \in 1..LongestSend}
    ELSE {}

Receives(s, b) ==
    IF b \in Readers \ Stuck /\ Ready(s, b)
    THEN {[Enter(s, b, "ReceiveSharedInvalidMessages", "SIGetDataEntries")
              EXCEPT !.local[b].due = IF SignalsOnly THEN 0 ELSE Settled(s, b)]}
    ELSE {}

ComesOrGoes(s, b) ==
    LET call == IF s.slot[b].active THEN "CleanupInvalidationState" ELSE "SharedInvalBackendInit"
    IN  IF b \in Transient /\ s.local[b].pc = "idle" THEN {Enter(s, b, call, call)} ELSE {}

OneOf(states) == \E s \in states : Become(s)

\* A variant passes its own step.
NextWith(step(_, _)) ==
    \E s \in {Now}, b \in Backends :
        \/ OneOf(step(s, b)) \/ OneOf(Signalled(s, b))
        \/ OneOf(Sends(s, b)) \/ OneOf(Receives(s, b)) \/ OneOf(ComesOrGoes(s, b))

Spec == Init /\ [][NextWith(Step)]_vars

-----------------------------------------------------------------------------
(* Fairness.  All of it is weak: what stays possible does happen.  So no   *)
(* lock is assumed to be fair.                                             *)

\* This is WF_vars(OneOf(step(Now, b))), spelt out because TLC is very slow at its ENABLED.  A step
\* that changes nothing counts as a wait, or a backend that loops in place would be ruled out.
Fair(step(_, _), b) == []<>(step(Now, b) \subseteq {Now}) \/ []<><<OneOf(step(Now, b))>>_vars

\* ProcessCatchupInterrupt.
Answers(s, b) == IF s.local[b].pending THEN Receives(s, b) ELSE {}

\* Calls go on, signals arrive, and an idle reader that is not Stuck answers its signal.  Nobody
\* has to send, or to receive unasked.
Responsive(step(_, _)) ==
    /\ \A b \in Backends : Fair(step, b)
    /\ \A b \in Readers : Fair(Signalled, b)
    /\ \A b \in Readers \ Stuck : Fair(Answers, b)
WritesGoOn == \A b \in Writers : Fair(Sends, b)

FairSpec == Spec /\ Responsive(Step)
BusySpec == FairSpec /\ WritesGoOn

\* Only senders and lock holders have to go on.  Any reader may stop for good anywhere else.
Obliged(s, b) ==
    IF s.local[b].left > 0 \/ s.local[b].writeLock \/ s.local[b].readLock # "none"
    THEN Step(s, b) ELSE {}
StallingSpec == Spec /\ \A b \in Backends : Fair(Obliged, b)
=============================================================================
