------------------------- MODULE WALGroupProperties -------------------------
(***************************************************************************)
(* What is claimed of the leader's list, beside WALProperties.tla.         *)
(***************************************************************************)
EXTENDS WALGroup

Asleep(b) == local[b].pc = "PGSemaphoreLock" /\ proc[b].sem = 0
AllIdle == \A b \in Backends : local[b].pc = "idle"

\* When all who can run have returned, nobody is asleep, on the list, or marked as waiting.
\* No later caller and no stray post is counted on to come to the rescue.
NobodyLeftOnList ==
    (\A b \in Backends : local[b].pc = "idle" \/ Asleep(b)) =>
        AllIdle /\ pending = <<>> /\ \A b \in Backends : ~proc[b].writeWAL

\* An empty list has no leader on the way to take it.  Any other has one: its oldest member.
OneLeaderPerBatch ==
    {b \in Backends : local[b].pc \in {"XLogFlush: lead", "XLogFlush: take the list"}}
        = IF pending = <<>> THEN {} ELSE {pending[Len(pending)]}

\* Once all calls have returned, a semaphore holds just the stray posts that it was sent.
PostsBalance == AllIdle => \A b \in Backends : proc[b].sem = proc[b].strays

\* A follower gets past its sleep only when its record is written.
FollowerIsWritten ==
    \A b \in Backends :
        local[b].pc = "XLogFlush: follow" => 1..local[b].record \subseteq disk.written
=============================================================================
