--------------------------- MODULE WALGroupMirror ---------------------------
\* WALMirror.tla, with the leader's list and the semaphores.
EXTENDS WALGroup, WALMirror

View == LogView @@ [pending |-> pending, sem |-> [b \in Backends |-> proc[b].sem]]
Record ==
    RecordOr(IF \E b \in Backends : proc'[b].strays # proc[b].strays THEN "a stray post" ELSE "")

\* A version passes its own step.
MirrorNext(step(_)) == GroupRunWith(step) /\ AsTheC /\ Record /\ visible' = View'
=============================================================================
