----------------------------- MODULE WALMirror ------------------------------
(***************************************************************************)
(* What of a WAL spec is compared with the C.                              *)
(* harness/wal/scenarios/mirror.c says the same things of the C.           *)
(***************************************************************************)
EXTENDS WAL

CONSTANT Rounds  \* how many calls a backend may make; 0 for no limit

VARIABLES
    visible,  \* the shared state that both sides must agree on
    event,    \* what the last step did that the state does not show, or ""
    made      \* made[b]: b's calls so far, if they are limited
mirrorVars == <<vars, visible, event, made>>

Bits(units) == [u \in 1..LogSize |-> u \in units]
LogView == [result |-> result, written |-> Bits(disk.written), synced |-> Bits(disk.synced)]

Starts(b) == local[b].call = "none" /\ local'[b].call # "none"
Ends(b) == local[b].call # "none" /\ local'[b].call = "none"

Told(b) ==
    LET l == local'[b]
    IN  IF Starts(b)
        THEN " calls " \o l.call \o "(" \o ToString(Max(l.record, l.request.write))
                 \o (IF l.request.flush > 0 THEN " and flush)" ELSE ")")
        ELSE IF local[b].pc = "elog(ERROR)" THEN " fails the closing check" ELSE " returns"

RecordOr(otherwise) ==
    /\ \A b \in Backends : Starts(b) => Rounds = 0 \/ made[b] < Rounds
    /\ made' = [b \in Backends |-> IF Rounds > 0 /\ Starts(b) THEN made[b] + 1 ELSE made[b]]
    /\ event' = IF \A b \in Backends : ~Starts(b) /\ ~Ends(b) THEN otherwise
                ELSE LET b == CHOOSE b \in Backends : Starts(b) \/ Ends(b) IN ToString(b) \o Told(b)

\* A return is a step of the spec already.
Reports == FALSE

\* The C's log is all inserted before any call, and its WAL writer never stops early.
AsTheC == \A b \in Backends : Starts(b) => inserted = LogSize /\ ~local'[b].flexible

MirrorInit(view) == visible = view /\ event = "" /\ made = [b \in Backends |-> 0]
=============================================================================
