---------------------------- MODULE SinvalMirror ----------------------------
(***************************************************************************)
(* What of a sinval spec is compared with the C.                           *)
(* harness/sinval/scenarios/mirror.c says the same things of the C.        *)
(***************************************************************************)
EXTENDS Sinval

CONSTANT Rounds  \* how many calls a backend may make; 0 for no limit

VARIABLES
    visible,  \* the shared state that both sides must agree on
    event,    \* what the last step did that the state does not show, or ""
    made,     \* made[b]: b's calls so far, if they are limited
    lastGot   \* lastGot[b]: what b's call last got, until b has reported its return; else ""
mirrorVars == <<vars, visible, event, made, lastGot>>

View ==
    [minMsgNum |-> seg.minMsgNum, maxMsgNum |-> seg.maxMsgNum, nextThreshold |-> seg.nextThreshold,
     slot |-> [b \in Backends |->
                  [listens |-> b \in Listeners(Now), nextMsgNum |-> slot[b].nextMsgNum,
                   resetState |-> slot[b].resetState, signaled |-> slot[b].signaled,
                   hasMessages |-> slot[b].hasMessages]]]

Starts(b) == local[b].call = "none" /\ local'[b].call # "none"

\* The C knows a message's serial number only if there is one writer.
NewlyGot(b) ==
    LET taken == Len(inbox[b]) - Len(inbox'[b])
    IN  IF Starts(b) THEN "nothing"
        ELSE IF local[b].call # "ReceiveSharedInvalidMessages" THEN lastGot[b]
        ELSE IF slot[b].resetState /\ ~slot'[b].resetState THEN "a reset"
        ELSE IF taken <= 0 \/ inbox'[b] = Reset THEN lastGot[b]
        ELSE ToString(IF Cardinality(Writers) = 1 THEN inbox[b][taken] ELSE 0)

Record ==
    /\ \A b \in Backends : Starts(b) => lastGot[b] = "" /\ (Rounds = 0 \/ made[b] < Rounds)
    /\ made' = [b \in Backends |-> IF Rounds > 0 /\ Starts(b) THEN made[b] + 1 ELSE made[b]]
    /\ lastGot' = [b \in Backends |-> NewlyGot(b)]
    /\ event' = IF \A b \in Backends : ~Starts(b) THEN ""
                ELSE LET b == CHOOSE b \in Backends : Starts(b)
                         count == IF local'[b].left > 0 THEN ToString(local'[b].left) ELSE ""
                     IN  ToString(b) \o " calls " \o local'[b].call \o "(" \o count \o ")"

Reports ==
    \E b \in Backends :
        /\ local[b].pc = "idle" /\ lastGot[b] # ""
        /\ event' = ToString(b) \o " returns, having last got " \o lastGot[b]
        /\ lastGot' = [lastGot EXCEPT ![b] = ""]
        /\ UNCHANGED <<vars, visible, made>>

(* The spec leaves three things open that the C settles.  So here flags    *)
(* are set, and ties broken, in the backends' order, and a signal comes at *)
(* once.  Two steps are plain code in the C, and go with the step before.  *)

Plain == {"SICleanupQueue: wrap", "SIGetDataEntries: copy"}
First(set) == CHOOSE b \in set : TRUE
Arrived(s) ==
    LET arrived(b) == [s.local[b] EXCEPT !.pending = @ \/ b \in s.inFlight]
    IN  [s EXCEPT !.inFlight = {}, !.local = TLCEval([b \in Backends |-> arrived(b)])]

AsTheC(step(_, _), s, b) ==
    LET ends == UNION {IF t.local[b].pc \in Plain THEN step(t, b) ELSE {t} : t \in step(s, b)}
        rivals == IF s.local[b].unflagged # {} THEN s.local[b].unflagged
                  ELSE UNION {t.inFlight : t \in ends}
        chosen(t) == t.inFlight \cup (s.local[b].unflagged \ t.local[b].unflagged)
    IN  {Arrived(t) : t \in {t \in ends : rivals = {} \/ First(rivals) \in chosen(t)}}

MirrorInit(view) == visible = view /\ event = "" /\ made = Each(0) /\ lastGot = Each("")

\* A variant passes its own step.
MirrorNext(step(_, _)) ==
    (NextWith(LAMBDA s, b : AsTheC(step, s, b)) /\ Record /\ visible' = View') \/ Reports
=============================================================================
