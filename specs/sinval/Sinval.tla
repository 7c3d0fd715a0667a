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
(* Steps read as in LWLock.tla, with one difference.  Smaller models and   *)
(* the mirror run several steps as one, so a step is a function.  It takes *)
(* s, a record of all the variables, and gives the set of states that can  *)
(* follow: none if it must wait.  [s EXCEPT !.seg.x = @ + 1] is s.seg.x++. *)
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

TypeOK ==
    /\ seg \in [minMsgNum : Nat, maxMsgNum : Nat, nextThreshold : Nat,
                buffer : [0..(RingSize - 1) -> 0..(Serials - 1)]]
    /\ slot \in [Backends -> [active : BOOLEAN, sendOnly : BOOLEAN, nextMsgNum : Nat,
                              resetState : BOOLEAN, signaled : BOOLEAN, hasMessages : BOOLEAN]]
    /\ inFlight \subseteq Readers
    /\ serial \in 0..(Serials - 1)

\* TLCEval(e) is e.  It keeps TLC from building the array lazily.
Each(value) == TLCEval([b \in Backends |-> value])

\* Everyone has joined, and the ring holds stale messages.
Init ==
    /\ seg = [minMsgNum |-> 0, maxMsgNum |-> 0, nextThreshold |-> CleanupMin,
              buffer |-> TLCEval([i \in 0..(RingSize - 1) |-> (RingSize + i) % Serials])]
    /\ slot = TLCEval([b \in Backends |-> Joined(b, 0)]) /\ local = Each(Idle)
    /\ inFlight = {} /\ serial = 0 /\ inbox = Each(<<>>)

\* The present state as a record, and the step to any one of a set of such records.
Now == [seg |-> seg, slot |-> slot, local |-> local, inFlight |-> inFlight, serial |-> serial,
        inbox |-> inbox]
OneOf(states) ==
    \E s \in states :
        /\ seg' = s.seg /\ slot' = s.slot /\ local' = s.local /\ inFlight' = s.inFlight
        /\ serial' = s.serial /\ inbox' = s.inbox

-----------------------------------------------------------------------------
(* The ring's arithmetic, and the two LWLocks.                             *)

Min(x, y) == IF x < y THEN x ELSE y
Max(x, y) == IF x > y THEN x ELSE y
Least(set) == CHOOSE x \in set : \A y \in set : x <= y

Listeners(s) == {b \in Readers : s.slot[b].active}
Batch(s, b) == Min(s.local[b].left, WriteQuantum)  \* nthistime; 0 in a reader
Ring(s, from, n) == TLCEval([i \in 1..n |-> s.seg.buffer[(from + i - 1) % RingSize]])

WriteLockFree(s) == \A b \in Backends : ~s.local[b].writeLock
ReadLockFree(s) == \A b \in Backends : s.local[b].readLock = "none"
ReadLockSharable(s) == \A b \in Backends : s.local[b].readLock # "exclusive"

-----------------------------------------------------------------------------
(* Control flow.  Each operator maps a backend's locals, l, to new ones.   *)

Goto(l, pc) == [l EXCEPT !.pc = pc]
Become(s, b, l) == [s EXCEPT !.local[b] = l]

\* A signal in hand outlasts the call.
Return(l) == [Idle EXCEPT !.pending = l.pending]

\* What SIInsertDataEntries does after a batch of n, and after each flag that it sets for one.
EndBatch(l, n) ==
    IF l.left = n THEN Return(l)
    ELSE [l EXCEPT !.left = @ - n, !.writeLock = FALSE, !.pc = "SIInsertDataEntries"]
NextFlag(l, n) ==
    IF l.unflagged = {} THEN EndBatch(l, n) ELSE Goto(l, "SIInsertDataEntries: set hasMessages")

\* What ReceiveSharedInvalidMessages does with each of SIGetDataEntries' answers.
Fetched(l, got) ==
    [l EXCEPT !.readLock = "none", !.max = 0,
              !.pc = IF got # Reset /\ Len(got) = ReadBatch THEN "SIGetDataEntries"
                     ELSE "ReceiveSharedInvalidMessages: test pending"]

-----------------------------------------------------------------------------
(* Bookkeeping.  It looks at no cursor and at nothing in the ring.         *)

NoteSent(s, n) ==
    LET batch == [i \in 1..n |-> (s.serial + i - 1) % Serials]
        owed(b) == IF b \in Listeners(s) /\ s.inbox[b] # Reset THEN s.inbox[b] \o batch
                   ELSE s.inbox[b]
    IN  [s EXCEPT !.serial = (@ + n) % Serials, !.inbox = TLCEval([b \in Backends |-> owed(b)])]

NoteRoomWanted(s, n) ==
    LET owed(b) == IF Len(s.inbox[b]) + n > RingSize THEN Reset ELSE s.inbox[b]
    IN  [s EXCEPT !.inbox = TLCEval([b \in Backends |-> owed(b)])]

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
(* Sending: SIInsertDataEntries.                                           *)

Stored(s, n) ==
    LET offset(i) == (i - s.seg.maxMsgNum) % RingSize
    IN  [s EXCEPT !.seg.buffer = TLCEval(
            [i \in DOMAIN @ |-> IF offset(i) < n THEN (s.serial + offset(i)) % Serials ELSE @[i]])]

Store(s, b, l) == Become(Stored(s, Batch(s, b)), b, Goto(l, "SIInsertDataEntries: set maxMsgNum"))

\* The head of the loop that makes room.  Every cleanup by a writer comes back here.
CheckRoom(s, b, l) ==
    LET numMsgs == s.seg.maxMsgNum - s.seg.minMsgNum
    IN  IF numMsgs + Batch(s, b) > RingSize \/ numMsgs >= s.seg.nextThreshold
        THEN Become(s, b, Goto(l, "SICleanupQueue"))
        ELSE Store(s, b, l)

Insert_Lock(s, b, l) ==
    IF WriteLockFree(s) THEN {CheckRoom(s, b, [l EXCEPT !.writeLock = TRUE])} ELSE {}

\* The C sets a sendOnly backend's flag too, which nobody reads.
Insert_Publish(s, b, l) ==
    LET n == Batch(s, b)
    IN  {Become([NoteSent(s, n) EXCEPT !.seg.maxMsgNum = @ + n], b,
                NextFlag([l EXCEPT !.unflagged = Listeners(s)], n))}

Flagged(s, b, l, r) ==
    Become([s EXCEPT !.slot[r].hasMessages = TRUE], b,
           NextFlag([l EXCEPT !.unflagged = @ \ {r}], Batch(s, b)))

\* In any order: the C follows pgprocnos, which joins and exits shuffle.
Insert_Flag(s, b, l) == {Flagged(s, b, l, r) : r \in l.unflagged}

-----------------------------------------------------------------------------
(* Making room and signalling: SICleanupQueue.  A writer comes with the    *)
(* write lock and minFree > 0.  A reader that passes on its signal has     *)
(* neither.                                                                *)

Cleanup_WriteLock(s, b, l) ==
    IF WriteLockFree(s)
    THEN {Become(s, b, [l EXCEPT !.writeLock = TRUE, !.pc = "SICleanupQueue"])} ELSE {}

Tracked(s) ==
    {r \in Backends : s.slot[r].active /\ ~s.slot[r].resetState /\ ~s.slot[r].sendOnly}

InTheWay(s, minFree) ==
    {r \in Tracked(s) : s.slot[r].nextMsgNum < s.seg.maxMsgNum - RingSize + minFree}

\* Resets the victims, and finds the oldest message that anyone else needs.
Swept(s, victims) ==
    LET cursors == {s.slot[r].nextMsgNum : r \in Tracked(s) \ victims}
        swept(r) == IF r \notin victims THEN s.slot[r]
                    ELSE [s.slot[r] EXCEPT !.resetState = TRUE, !.nextMsgNum = 0]
    IN  [s EXCEPT !.slot = TLCEval([r \in Backends |-> swept(r)]),
                  !.seg.minMsgNum = Least(cursors \cup {s.seg.maxMsgNum})]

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
                  !.slot = TLCEval([r \in Backends |-> rebased(r)])]

\* To signal, it drops both locks.  A writer must then take the write lock again.
EndCleanup(s, b, l) ==
    LET numMsgs == s.seg.maxMsgNum - s.seg.minMsgNum
        marked(r) == IF r \in l.needSig THEN [s.slot[r] EXCEPT !.signaled = TRUE] ELSE s.slot[r]
        t == [s EXCEPT !.seg.nextThreshold =
                           IF numMsgs < CleanupMin THEN CleanupMin
                           ELSE (numMsgs \div CleanupQuantum + 1) * CleanupQuantum,
                       !.slot = TLCEval([r \in Backends |-> marked(r)]),
                       !.inFlight = @ \cup l.needSig]
        done == [l EXCEPT !.needSig = {}, !.readLock = "none"]
    IN  IF Batch(s, b) = 0 THEN Become(t, b, Return(l))
        ELSE IF l.needSig = {} THEN CheckRoom(t, b, done)
        ELSE Become(t, b, [done EXCEPT !.writeLock = FALSE, !.pc = "SICleanupQueue: relock"])

\* A variant passes its own victims, and its own choice of whom to signal.
CleanupWith(s, b, victims, picks(_)) ==
    LET t == Swept(NoteRoomWanted(s, Batch(s, b)), victims)
        picked(who) == [s.local[b] EXCEPT !.needSig = who, !.readLock = "exclusive"]
    IN  IF ~ReadLockFree(s) THEN {}
        ELSE IF t.seg.minMsgNum >= Wraparound
             THEN {Become(t, b, Goto(picked(who), "SICleanupQueue: wrap")) : who \in picks(t)}
             ELSE {EndCleanup(t, b, picked(who)) : who \in picks(t)}

Cleanup(s, b) == CleanupWith(s, b, InTheWay(s, Batch(s, b)), Picks)

\* No one can come between this and the sweep.  It is a step so that a property can name it.
Cleanup_Wrap(s, b, l) == {EndCleanup(Rebased(s), b, l)}

Cleanup_Relock(s, b, l) == Insert_Lock(s, b, l)

-----------------------------------------------------------------------------
(* Receiving: SIGetDataEntries, in the loop of                             *)
(* ReceiveSharedInvalidMessages.                                           *)

\* The callbacks run before the next step, with no lock held.
Got(s, b, l, got) == NoteGot(Become(s, b, Fetched(l, got)), b, got)

Get_ReadFlag(s, b, l) ==
    {IF s.slot[b].hasMessages THEN Become(s, b, Goto(l, "SIGetDataEntries: lock"))
     ELSE Got(s, b, l, <<>>)}

Get_Lock(s, b, l) ==
    IF ReadLockSharable(s)
    THEN {Become([s EXCEPT !.slot[b].hasMessages = FALSE], b,
                 [l EXCEPT !.readLock = "shared", !.pc = "SIGetDataEntries: read maxMsgNum"])}
    ELSE {}

Get_ReadMax(s, b, l) ==
    {IF s.slot[b].resetState
     THEN Got([s EXCEPT !.slot[b].nextMsgNum = s.seg.maxMsgNum, !.slot[b].resetState = FALSE,
                        !.slot[b].signaled = FALSE], b, l, Reset)
     ELSE Become(s, b, [l EXCEPT !.max = s.seg.maxMsgNum, !.pc = "SIGetDataEntries: copy"])}

Get_Copy(s, b, l) ==
    LET next == s.slot[b].nextMsgNum
        n == Max(0, Min(ReadBatch, l.max - next))
        t == Got([s EXCEPT !.slot[b].nextMsgNum = next + n], b, l, Ring(s, next, n))
    IN  {IF next + n >= l.max THEN [t EXCEPT !.slot[b].signaled = FALSE]
         ELSE Become(t, b, [t.local[b] EXCEPT !.readLock = "shared",
                                              !.pc = "SIGetDataEntries: set hasMessages"])}

\* It has left messages unread.  So its batch is full, and the loop goes on.
Get_Flag(s, b, l) ==
    {Become([s EXCEPT !.slot[b].hasMessages = TRUE], b,
            [l EXCEPT !.readLock = "none", !.pc = "SIGetDataEntries"])}

Receive_ReadPending(s, b, l) ==
    {Become(s, b, IF l.pending THEN [l EXCEPT !.pending = FALSE, !.pc = "SICleanupQueue: write lock"]
                  ELSE Return(l))}

-----------------------------------------------------------------------------
(* Joining and leaving: SharedInvalBackendInit and                         *)
(* CleanupInvalidationState, each under the write lock alone.              *)

Join(s, b, l) ==
    IF WriteLockFree(s)
    THEN {Become([s EXCEPT !.slot[b] = Joined(b, s.seg.maxMsgNum)], b, Return(l))} ELSE {}

\* A signal is for a process, so the slot's next owner does not get it.
Leave(s, b) ==
    IF WriteLockFree(s)
    THEN {Become([s EXCEPT !.slot[b] = Vacant, !.inFlight = @ \ {b}, !.inbox[b] = <<>>], b, Idle)}
    ELSE {}

-----------------------------------------------------------------------------
(* The queue's own steps, by where the backend stands.  There is no        *)
(* default case: TLC stops with an error at a place that has no step.      *)

Step(s, b) ==
    LET l == s.local[b]
        pc == l.pc
    IN  CASE pc = "idle" -> {}
          [] pc = "SIInsertDataEntries" -> Insert_Lock(s, b, l)
          [] pc = "SIInsertDataEntries: set maxMsgNum" -> Insert_Publish(s, b, l)
          [] pc = "SIInsertDataEntries: set hasMessages" -> Insert_Flag(s, b, l)
          [] pc = "SIGetDataEntries" -> Get_ReadFlag(s, b, l)
          [] pc = "SIGetDataEntries: lock" -> Get_Lock(s, b, l)
          [] pc = "SIGetDataEntries: read maxMsgNum" -> Get_ReadMax(s, b, l)
          [] pc = "SIGetDataEntries: copy" -> Get_Copy(s, b, l)
          [] pc = "SIGetDataEntries: set hasMessages" -> Get_Flag(s, b, l)
          [] pc = "ReceiveSharedInvalidMessages: test pending" -> Receive_ReadPending(s, b, l)
          [] pc = "SICleanupQueue: write lock" -> Cleanup_WriteLock(s, b, l)
          [] pc = "SICleanupQueue" -> Cleanup(s, b)
          [] pc = "SICleanupQueue: wrap" -> Cleanup_Wrap(s, b, l)
          [] pc = "SICleanupQueue: relock" -> Cleanup_Relock(s, b, l)
          [] pc = "SharedInvalBackendInit" -> Join(s, b, l)
          [] pc = "CleanupInvalidationState" -> Leave(s, b)

-----------------------------------------------------------------------------
(* The world outside the queue, which acts only as far as the fairness     *)
(* below obliges it to.                                                    *)

Calling(l, call, pc) == [l EXCEPT !.call = call, !.pc = pc]
Ready(s, b) == s.local[b].pc = "idle" /\ s.slot[b].active

Call_Send(s, b) ==
    LET l == Calling(s.local[b], "SendSharedInvalidMessages", "SIInsertDataEntries")
    IN  IF b \in Writers /\ Ready(s, b)
        THEN {Become(s, b, [l EXCEPT !.left = n]) : n \in 1..LongestSend} ELSE {}

Call_Receive(s, b) ==
    LET l == Calling(s.local[b], "ReceiveSharedInvalidMessages", "SIGetDataEntries")
    IN  IF b \in Readers \ Stuck /\ Ready(s, b)
        THEN {Become(s, b, [l EXCEPT !.due = IF SignalsOnly THEN 0 ELSE Settled(s, b)])} ELSE {}

Call_JoinOrLeave(s, b) ==
    LET call == IF s.slot[b].active THEN "CleanupInvalidationState" ELSE "SharedInvalBackendInit"
    IN  IF b \in Transient /\ s.local[b].pc = "idle"
        THEN {Become(s, b, Calling(s.local[b], call, call))} ELSE {}

Call(s, b) == OneOf(Call_Send(s, b)) \/ OneOf(Call_Receive(s, b)) \/ OneOf(Call_JoinOrLeave(s, b))

\* HandleCatchupInterrupt, at any later time.  Signals on their way to one backend merge.
Interrupt(s, b) ==
    IF b \in s.inFlight
    THEN {Become([s EXCEPT !.inFlight = @ \ {b}], b, [s.local[b] EXCEPT !.pending = TRUE])} ELSE {}

-----------------------------------------------------------------------------

\* A variant passes its own step.
NextWith(step(_, _)) ==
    \E s \in {Now}, b \in Backends : OneOf(step(s, b)) \/ OneOf(Interrupt(s, b)) \/ Call(s, b)

Spec == Init /\ [][NextWith(Step)]_vars

-----------------------------------------------------------------------------
(* Fairness.  All of it is weak: what stays possible does happen.  So no   *)
(* lock is assumed to be fair.                                             *)

\* This is WF_vars(OneOf(step(Now, b))), spelt out because TLC is very slow at its ENABLED.  A step
\* that changes nothing counts as a wait, or a backend that loops in place would be ruled out.
Fair(step(_, _), b) == []<>(step(Now, b) \subseteq {Now}) \/ []<><<OneOf(step(Now, b))>>_vars

\* ProcessCatchupInterrupt.
Answers(s, b) == IF s.local[b].pending THEN Call_Receive(s, b) ELSE {}

\* Calls go on, signals arrive, and an idle reader that is not Stuck answers its signal.  Nobody
\* has to send, or to receive unasked.
Responsive(step(_, _)) ==
    /\ \A b \in Backends : Fair(step, b)
    /\ \A b \in Readers : Fair(Interrupt, b)
    /\ \A b \in Readers \ Stuck : Fair(Answers, b)
WritesGoOn == \A b \in Writers : Fair(Call_Send, b)

FairSpec == Spec /\ Responsive(Step)
BusySpec == FairSpec /\ WritesGoOn

\* Only senders and lock holders have to go on.  Any reader may stop for good anywhere else.
Obliged(s, b) ==
    IF s.local[b].left > 0 \/ s.local[b].writeLock \/ s.local[b].readLock # "none"
    THEN Step(s, b) ELSE {}
StallingSpec == Spec /\ \A b \in Backends : Fair(Obliged, b)
=============================================================================
