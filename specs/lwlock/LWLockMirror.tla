---------------------------- MODULE LWLockMirror ----------------------------
(***************************************************************************)
(* What of an LWLock spec is compared with the C.  This adds bookkeeping   *)
(* to any version of the lock, and changes none of its steps.              *)
(* harness/lwlock/scenarios/mirror.c says the same things of the C.        *)
(***************************************************************************)
EXTENDS LWLock

CONSTANT Rounds  \* how often a backend may ask for the lock or wait on it; 0 for no limit

VARIABLES
    visible,  \* the shared state that both sides must agree on
    event,    \* what the last step did that the state does not show, or ""
    asked,    \* asked[b]: b's calls so far, if they are limited
    owed      \* owed[b]: LWLockWaitForVar's result, until b has reported it
mirrorVars == <<vars, visible, event, asked, owed>>

\* A list that is being edited means nothing, so it shows only while it is unlocked.
\* A count of readers that only rides in the spec's word is left out.
WaitListView ==
    [word |-> [field \in DOMAIN word \ {"usagecount"} |-> word[field]], var |-> var, sem |-> sem,
     queue |-> IF word.locked THEN "locked" ELSE queue,
     picked |-> [b \in Backends |-> ~word.locked /\ waiting[b] = "pending"]]

\* For the lockless locks, whose word has the queue's ends.  The links show by what walkers do.
WordView == [word |-> word, var |-> var, sem |-> sem]

Starts(b) == local[b].call = "none" /\ local'[b].call \notin {"none", "LWLockRelease"}
Asks(b) == Starts(b) /\ local[b].holds = "none"
Argument(l) == IF l.call = "LWLockWaitForVar" THEN ToString(l.old) ELSE IF l.mode = "none" THEN "" ELSE l.mode

Record ==
    /\ \A b \in Backends : Asks(b) => owed[b] = "none" /\ (Rounds = 0 \/ asked[b] < Rounds)
    /\ asked' = [b \in Backends |-> IF Rounds > 0 /\ Asks(b) THEN asked[b] + 1 ELSE asked[b]]
    /\ owed' = [b \in Backends |-> IF local'[b].result = "none" THEN owed[b] ELSE local'[b].result]
    /\ event' = IF \E b \in Backends : Starts(b)
                THEN LET b == CHOOSE b \in Backends : Starts(b)
                     IN  ToString(b) \o " calls " \o local'[b].call \o "(" \o Argument(local'[b]) \o ")"
                ELSE IF strays' # strays THEN "a stray post" ELSE ""

Report(b) ==
    /\ local[b].pc = "idle" /\ owed[b] # "none"
    /\ event' = ToString(b) \o " is told " \o owed[b]
    /\ owed' = [owed EXCEPT ![b] = "none"]
    /\ UNCHANGED <<vars, visible, asked>>

\* A version passes its view, and its own next-state relation.
MirrorInit(view) == visible = view /\ event = "" /\ asked = Each(0) /\ owed = Each("none")
MirrorNext(next, nextView) == next /\ Record /\ visible' = nextView
Reports == \E b \in Backends : Report(b)
=============================================================================
