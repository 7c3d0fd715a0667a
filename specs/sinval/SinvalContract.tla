--------------------------- MODULE SinvalContract ---------------------------
(***************************************************************************)
(* What is claimed of the queue.  A formula with no brackets in front is   *)
(* an invariant: true in every reachable state.  [][A]_vars is true of     *)
(* every step, and P ~> Q is "whenever P, then or later Q".                *)
(***************************************************************************)
EXTENDS Sinval

Lag(s, b) == s.seg.maxMsgNum - s.slot[b].nextMsgNum

\* What b would get by reading to the end.
Unread(s, b) ==
    IF b \notin Listeners(s) THEN <<>>
    ELSE IF s.slot[b].resetState THEN Reset
    ELSE Ring(s, s.slot[b].nextMsgNum, Lag(s, b))

\* Unless a reset awaits it, the ring holds for each backend just what it is owed, in order.
\* Had it been given anything else, its inbox would be Garbled.
NoLostMessage == \A b \in Listeners(Now) : slot[b].resetState \/ Unread(Now, b) = inbox[b]

\* When its loop ends, a receive has got all that was sent before it began, or a reset.
ReceiveCatchesUp ==
    \A b \in Readers :
        local[b].pc = "ReceiveSharedInvalidMessages: test pending" => local[b].due = 0

\* Outside the read lock, the fast path hides nothing that a finished send has left.
FlagCoversUnread ==
    \A b \in Listeners(Now) :
        (local[b].readLock # "shared" /\ Settled(Now, b) > 0) => slot[b].hasMessages

\* An inbox becomes Reset only when its length plus the space requested exceeds the ring.
ResetOnlyWhenFull == \A b \in Backends : slot[b].resetState => inbox[b] = Reset

\* Rebasing changes no backend's messages, nor the fullness, nor the next slot to be written.
WraparoundIsInvisible ==
    LET seen(s) == <<[b \in Backends |-> Unread(s, b)], s.seg.maxMsgNum - s.seg.minMsgNum,
                     s.seg.maxMsgNum % RingSize>>
    IN  \A c \in Backends :
            local[c].pc = "SICleanupQueue: wrap" => \A t \in Step(Now, c) : seen(t) = seen(Now)

\* The counters stay in order, and within a ring's length of MSGNUMWRAPAROUND.
CountersStayInRange ==
    /\ 0 <= seg.minMsgNum /\ seg.minMsgNum <= seg.maxMsgNum
    /\ seg.maxMsgNum < Wraparound + RingSize
    /\ \A b \in Listeners(Now) :
           slot[b].resetState \/ slot[b].nextMsgNum \in seg.minMsgNum..seg.maxMsgNum

\* Only a backend that comes and goes is ever out of the queue.  The rest says nothing of those.
MembersStay == \A b \in Backends \ Transient : slot[b].active

Abstract == INSTANCE Channel WITH
    Messages <- 0..(Serials - 1), Capacity <- RingSize, LongestBatch <- WriteQuantum,
    listeners <- Listeners(Now), inbox <- TLCEval([b \in Backends |-> Unread(Now, b)])

\* Read off the ring and the cursors, every step is one of the abstract channel, or changes nothing.
RefinesChannel == Abstract!Spec

\* While anyone is sending, batches keep being added.  No one writer is promised its turn.
WritersProgress ==
    \/ []<><<seg'.maxMsgNum > seg.maxMsgNum>>_vars
    \/ <>[](\A b \in Writers : local[b].left = 0)
=============================================================================
