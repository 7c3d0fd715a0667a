------------------------------ MODULE WALProof -------------------------------
(***************************************************************************)
(* A commit is durable, for any number of backends and any size of log and *)
(* segment.  A writer syncs each segment that it finishes before it writes *)
(* on or publishes, so every write pointer is one fsync from durable.      *)
(***************************************************************************)
EXTENDS WALSegments

Shape ==
    /\ LogShape
    /\ local \in [Backends -> [pc : STRING, call : STRING, record : Positions, holds : Any,
                               request : Pointers, flexible : BOOLEAN, seen : Pointers]]

Places ==
    {"idle", "XLogFlush", "XLogFlush: get a turn", "XLogFlush: recheck", "XLogFlush: return",
     "elog(ERROR)", "XLogBackgroundFlush", "XLogBackgroundFlush: recheck",
     "XLogBackgroundFlush: return", "AdvanceXLInsertBuffer", "AdvanceXLInsertBuffer: lock",
     "AdvanceXLInsertBuffer: recheck", "AdvanceXLInsertBuffer: reuse the page", "XLogWrite",
     "pg_pwrite", "XLogWrite: end of segment", "XLogWrite: after the loop",
     "XLogWrite: set write pointer", "XLogWrite: set flush pointer"}

PlacesAreKnown ==
    \A b \in Backends :
        LET l == local[b]
        IN  /\ l.pc \in Places /\ (l.pc = "idle" \/ l.call \in Calls)
            /\ l.pc = "pg_pwrite" => l.seen.write < l.request.write

FinishedSegmentsAreSynced ==
    /\ Resumable(result.write)
    /\ \A b \in Backends :
           IF local[b].pc = "XLogWrite: end of segment" THEN OneFsyncAway(local[b].seen.write)
           ELSE Resumable(local[b].seen.write)

Inductive ==
    /\ PlacesAreKnown /\ OpenSyncWritesThrough /\ FinishedSegmentsAreSynced /\ FlushedIsDurable
    /\ PromisesAreKept
=============================================================================
