---------------------------- MODULE WALProperties ---------------------------
(***************************************************************************)
(* What is claimed of every way of writing the WAL.  LWLockContract.tla    *)
(* explains the brackets, and F ~> G is "whenever F, G then or later".     *)
(***************************************************************************)
EXTENDS WAL

\* A crash, at whatever step, leaves every record for which XLogFlush has returned.
CommitIsDurable == outcome.crashed => outcome.promised <= outcome.survived

\* The shared flush pointer is never ahead of the shared write pointer.
FlushWithinWrite == result.flush <= result.write

\* All that the flush pointer covers is synced.
FlushWithinSynced == 1..result.flush \subseteq disk.synced

\* All that the write pointer covers is in the files, and so is a page whose buffer is reused.
WriteWithinWritten ==
    /\ 1..result.write \subseteq disk.written
    /\ \A b \in Backends :
           local[b].pc = "AdvanceXLInsertBuffer: reuse the page" =>
               1..local[b].record \subseteq disk.written

\* No step lowers either shared pointer.
PointersNeverGoBack == [][result'.write >= result.write /\ result'.flush >= result.flush]_vars

\* The flush pointer passes the end of a written segment only when that segment is synced.
FinishedSegmentIsSynced ==
    \A end \in disk.written :
        (EndsSegment(end) /\ end < result.flush /\ result.flush <= result.write) =>
            end \in disk.synced

\* XLogFlush's closing check never fails.
RequestIsMet == \A b \in Backends : local[b].pc # "elog(ERROR)"

\* No call comes to its end, or to XLogFlush's closing check, with a lock still held.
ReleasesLocks ==
    \A b \in Backends :
        local[b].pc \in {"idle", "XLogFlush: return", "elog(ERROR)"} => local[b].holds = {}

\* Every XLogFlush returns, with its request met.
CommitsFinish ==
    \A b \in Backends : local[b].call = "XLogFlush" ~> local[b].pc = "XLogFlush: return"

EvictionsFinish ==
    \A b \in Backends :
        local[b].call = "AdvanceXLInsertBuffer" ~> local[b].pc = "AdvanceXLInsertBuffer: reuse the page"

Abstract == INSTANCE DurableLog WITH
    durable <- RunOf(disk.synced),
    promised <- outcome.promised,
    crashed <- outcome.crashed,
    survived <- outcome.survived

\* Every step is a step of the abstract durable log, or leaves that as it was.
RefinesDurableLog == Abstract!Spec
=============================================================================
