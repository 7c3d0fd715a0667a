---------------------------- MODULE SinvalReduced ----------------------------
(***************************************************************************)
(* Two smaller models, for more backends.  Both are made of Sinval.tla's   *)
(* own steps, run several at a time.                                       *)
(***************************************************************************)
EXTENDS SinvalSignals

(* The coarse model runs a backend until it holds no lock.  Each of its    *)
(* behaviours is one of Spec, so what it refutes is refuted.  It leaves    *)
(* out those in which a reader overlaps a writer.                          *)

\* With nobody to come between them, one order of setting the flags does for all.
Onward(s, b) == IF s.local[b].unflagged = {} THEN Step(s, b) ELSE FlagInOrder(s, b, s.local[b])

InSection(l) == l.writeLock \/ l.readLock # "none" \/ l.pc = "SIGetDataEntries: lock"

RECURSIVE CoarseStep(_, _)
CoarseStep(s, b) ==
    UNION {IF InSection(t.local[b]) THEN CoarseStep(t, b) ELSE {t} : t \in Onward(s, b)}

CoarseSpec == Init /\ [][NextWith(CoarseStep)]_vars
FairCoarseSpec == CoarseSpec /\ Responsive(CoarseStep)
BusyCoarseSpec == FairCoarseSpec /\ WritesGoOn

-----------------------------------------------------------------------------
(* The queue model is sinvaladt.c without sinval.c.  Any reader may call   *)
(* SIGetDataEntries or SICleanupQueue at any time, so neither a signal nor *)
(* a place in the receive loop has to be remembered.  That allows the      *)
(* queue more than Spec does, and readers still overlap writers.           *)
(*                                                                         *)
(* A backend runs on where waiting could change nothing: after a call, a   *)
(* test of its own flag, or taking the write lock, and before it copies    *)
(* slots, which NoLostMessage shows that nobody changes, or sets its own   *)
(* flag, which others only set too.                                        *)

RunsOn ==
    {"SIGetDataEntries: lock", "SIGetDataEntries: copy", "SIGetDataEntries: set hasMessages",
     "SICleanupQueue"}
BetweenCalls ==
    {"SIGetDataEntries", "ReceiveSharedInvalidMessages: test pending", "SIInsertDataEntries"}
Forget(s, b) ==
    LET l == s.local[b]
    IN  Become([s EXCEPT !.inFlight = {}], b,
               IF l.pc \in BetweenCalls THEN Return(l) ELSE [l EXCEPT !.due = 0])

RECURSIVE QueueStep(_, _)
QueueStep(s, b) ==
    UNION {IF t.local[b].pc \in RunsOn THEN QueueStep(t, b) ELSE {Forget(t, b)} : t \in Step(s, b)}

Call_Cleanup(s, b) ==
    LET l == Calling(s.local[b], "ReceiveSharedInvalidMessages", "SICleanupQueue: write lock")
    IN  IF b \in Readers \ Stuck /\ Ready(s, b) THEN {Become(s, b, l)} ELSE {}

QueueNext ==
    \E s \in {Now}, b \in Backends :
        IF local[b].pc # "idle" THEN OneOf(QueueStep(s, b))
        ELSE \/ \E t \in Call_Send(s, b) : OneOf(QueueStep(t, b))
             \/ \E t \in Call_Receive(s, b) : OneOf(QueueStep(t, b))
             \/ \E t \in Call_Cleanup(s, b) : OneOf(QueueStep(t, b))
             \/ \E t \in Call_JoinOrLeave(s, b) : OneOf(QueueStep(t, b))
QueueSpec == Init /\ [][QueueNext]_vars
=============================================================================
