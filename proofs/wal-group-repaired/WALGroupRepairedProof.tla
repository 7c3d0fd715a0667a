------------------------ MODULE WALGroupRepairedProof ------------------------
(***************************************************************************)
(* Under the repair a commit is durable, for any number of backends and    *)
(* any size of log and segment.  Each half of the repair gives one fact.   *)
(*                                                                         *)
(* Only the write lock's holder leaves the write pointer at the end of an  *)
(* unsynced segment.  So the next writer may go on from it.                *)
(*                                                                         *)
(* A sleeper is in one list at most, and its leader lets it go only when   *)
(* the write pointer covers its record.  So its own fsync is enough.       *)
(* Nothing depends on the semaphores or on the flush lock.                 *)
(***************************************************************************)
EXTENDS WALGroupRepaired, WALSegments

ASSUME StrayPosts \in Nat

Shape ==
    /\ LogShape
    /\ local \in [Backends -> [pc : STRING, call : STRING, record : Positions,
                               holds : SUBSET STRING, request : Pointers, flexible : BOOLEAN,
                               seen : Pointers, extra : Any, batch : Seq(Backends),
                               posting : BOOLEAN]]
    /\ pending \in Seq(Backends)
    /\ proc \in [Backends -> [writeWAL : BOOLEAN, sem : Any, strays : Any]]

Leading == {"XLogFlush: lead", "XLogFlush: take the list"}
Following ==
    {"PGSemaphoreUnlock", "XLogFlush: follow", "XLogFlush: lock to flush", "XLogFsync",
     "XLogFsync: reread", "issue_xlog_fsync: follower", "XLogFsync: is synced"}

\* With the write lock: before XLogWrite has read the write pointer, and after.
Starting == {"XLogFlush: recheck batch", "XLogWrite"}
Syncing == {"XLogWrite: lock to sync segment", "issue_xlog_fsync: finished segment"}
Writing ==
    Syncing \cup {"pg_pwrite", "XLogWrite: end of segment", "XLogWrite: segment is synced",
                  "XLogWrite: after the loop"}
Serving == Starting \cup Writing \cup {"XLogWrite: relock"}
Locked ==
    Serving \cup {"XLogFlush: take the list", "XLogBackgroundFlush: recheck",
                  "AdvanceXLInsertBuffer: recheck"}

Waking == {"XLogWrite: flush if asked", "XLogFlush: flushed already"}
Elsewhere ==
    {"idle", "XLogFlush", "XLogFlush: get a turn", "PGSemaphoreLock", "XLogFlush: return",
     "elog(ERROR)", "XLogBackgroundFlush", "XLogBackgroundFlush: return", "AdvanceXLInsertBuffer",
     "AdvanceXLInsertBuffer: lock", "AdvanceXLInsertBuffer: reuse the page",
     "XLogWrite: flush loop", "XLogWrite: lock to flush", "XLogWrite: recheck", "issue_xlog_fsync",
     "XLogWrite: is synced"}

PlacesAreKnown ==
    \A b \in Backends :
        LET l == local[b]
        IN  /\ l.pc \in Leading \cup Following \cup Locked \cup Waking \cup Elsewhere
            /\ l.pc = "idle" \/ l.call \in Calls
            /\ l.pc = "pg_pwrite" => l.seen.write < l.request.write
            /\ l.pc \in Leading \cup {"idle", "XLogFlush", "XLogFlush: get a turn"} => ~l.flexible
            /\ l.pc = "XLogFlush: get a turn" => l.record <= l.request.write

OneWriter ==
    /\ \A b \in Backends : local[b].pc \in Locked => "WALWriteLock" \in local[b].holds
    /\ \A a, b \in Backends : (local[a].pc \in Locked /\ local[b].pc \in Locked) => a = b

-----------------------------------------------------------------------------
(* The log.                                                                *)

FinishedSegmentsAreSynced ==
    /\ OneFsyncAway(result.write)
    /\ \/ Resumable(result.write)
       \/ \E b \in Backends : local[b].pc \in Syncing /\ local[b].seen.write = result.write
    /\ \A b \in Backends :
           LET l == local[b]
           IN  /\ OneFsyncAway(l.seen.write)
               /\ l.pc \in {"pg_pwrite", "XLogWrite: after the loop"} => Resumable(l.seen.write)

FsyncsHaveWorked ==
    \A b \in Backends :
        LET l == local[b]
        IN  /\ l.pc \in {"XLogWrite: segment is synced", "XLogWrite: is synced"} =>
                   Durable(l.seen.write)
            /\ l.pc = "XLogFsync: is synced" => Durable(l.record)

\* Only a writer's copy of the write pointer is ahead of it, so it never goes back.
PointersAreInOrder ==
    /\ FlushWithinWrite
    /\ \A b \in Backends :
           LET l == local[b]
           IN  /\ l.pc \in Writing => result.write <= l.seen.write
               /\ \/ l.seen.write <= result.write
                  \/ l.pc \in {"pg_pwrite", "XLogWrite: end of segment", "XLogWrite: after the loop"}

-----------------------------------------------------------------------------
(* The lists.                                                              *)

Waits(p) == local[p].pc = "PGSemaphoreLock" /\ proc[p].writeWAL

PendingIsWaiting ==
    /\ \A a, b \in Backends : (local[a].pc \in Leading /\ local[b].pc \in Leading) => a = b
    /\ \A b \in Backends : local[b].pc \in Leading => Len(pending) > 0
    /\ \A i \in DOMAIN pending :
           LET p == pending[i]
           IN  (Waits(p) \/ local[p].pc \in Leading) /\ local[p].record <= local[p].request.write

\* The places in b's batch of the followers whose flags it has yet to clear.
Uncleared(b) ==
    {i \in DOMAIN local[b].batch : local[b].batch[i] # b /\ ~(i = 1 /\ local[b].posting)}

BatchIsServed ==
    \A b \in Backends :
        LET l == local[b]
            target == CASE l.pc \in Waking -> result.write
                        [] l.pc = "XLogWrite: after the loop" -> l.seen.write
                        [] OTHER -> l.request.write
        IN  /\ Len(l.batch) > 0 => l.pc \in Serving \cup Waking /\ ~l.flexible
            /\ l.pc = "XLogFlush: recheck batch" => l.request.flush = l.request.write
            /\ \A i \in Uncleared(b) : Waits(l.batch[i]) /\ local[l.batch[i]].record <= target

ListedOnce ==
    /\ \A i, j \in DOMAIN pending : pending[i] = pending[j] => i = j
    /\ \A b \in Backends : \A i \in Uncleared(b) :
           /\ \A j \in DOMAIN pending : pending[j] # local[b].batch[i]
           /\ \A c \in Backends : \A j \in Uncleared(c) :
                  local[c].batch[j] = local[b].batch[i] => c = b /\ j = i

FollowersAreWritten ==
    \A b \in Backends :
        LET l == local[b]
        IN  /\ (l.pc \in Following \/ (l.pc = "PGSemaphoreLock" /\ ~proc[b].writeWAL)) =>
                   l.record <= result.write
            /\ l.pc = "issue_xlog_fsync: follower" => l.record <= l.seen.write

Inductive ==
    /\ PlacesAreKnown /\ OneWriter /\ OpenSyncWritesThrough /\ FinishedSegmentsAreSynced
    /\ FsyncsHaveWorked /\ PointersAreInOrder /\ PendingIsWaiting /\ BatchIsServed /\ ListedOnce
    /\ FollowersAreWritten /\ FlushedIsDurable /\ PromisesAreKept
=============================================================================
