--------------------------------- MODULE WAL --------------------------------
(***************************************************************************)
(* Writing and flushing the WAL in PostgreSQL 18 (access/transam/xlog.c),  *)
(* under sequential consistency.  RWLock.tla has a key to the notation.    *)
(*                                                                         *)
(* One lock covers both the write and the fsync.  A committer that cannot  *)
(* get it waits until it is free, and then looks whether its holder has    *)
(* flushed far enough for both.  That is group commit.                     *)
(*                                                                         *)
(* The log is a row of units, and position p is the end of unit p.  Any    *)
(* position may be the end of a record or of a page, so this stands for    *)
(* every page size and every wal_buffers.  A step is one lock operation,   *)
(* system call or use of the shared pointers, with the plain code after    *)
(* it.  A release is part of the step before it.                           *)
(***************************************************************************)
EXTENDS Naturals, Sequences, FiniteSets, TLC

CONSTANTS
    Backends,
    LogSize,      \* in units
    SegmentSize,  \* in units: each segment is a file
    SyncMethods,  \* "fsync" is also fdatasync and its kin; "open_sync" is also open_datasync
    Calls         \* the calls that any backend may make

ASSUME LogSize \in Nat \ {0} /\ SegmentSize \in Nat \ {0}
ASSUME SyncMethods # {} /\ SyncMethods \subseteq {"fsync", "open_sync"}
ASSUME Calls \subseteq {"XLogFlush", "XLogBackgroundFlush", "AdvanceXLInsertBuffer"}

VARIABLES
    inserted,  \* every insertion up to here has finished
    result,    \* the shared write and flush pointers: logWriteResult and logFlushResult
    disk,      \* the sync method, the units written to the files, and those of them that are synced
    outcome,   \* for DurableLog.tla: what callers were promised, and what a crash left
    local      \* local[b]: where b is in the code, its locks, and its local variables
vars == <<inserted, result, disk, outcome, local>>

Zero == [write |-> 0, flush |-> 0]

\* A local goes back to its value here once it is dead, so that it splits no states.
Idle ==
    [pc       |-> "idle",  \* the next step, as "function" or "function: operation"
     call     |-> "none",  \* the public call under way,
     record   |-> 0,       \*   and the position that it must flush, or the page that it must evict
     holds    |-> {},      \* the LWLocks held
     request  |-> Zero,    \* WriteRqst
     flexible |-> FALSE,   \* XLogWrite may stop early
     seen     |-> Zero]    \* LogwrtResult: the backend's own copy of the pointers

\* A variant may give each backend more locals.
InitWith(idle) ==
    /\ inserted = 0 /\ result = Zero
    /\ disk \in [method : SyncMethods, written : {{}}, synced : {{}}]
    /\ outcome = [promised |-> 0, crashed |-> FALSE, survived |-> 0]
    /\ local = TLCEval([b \in Backends |-> idle])
Init == InitWith(Idle)

Max(x, y) == IF x < y THEN y ELSE x
Min(x, y) == IF x < y THEN x ELSE y

-----------------------------------------------------------------------------
(* The files.  Synced data is the least that is sure to be on disk: the    *)
(* rest of a partly filled page is not counted as written, and an fsync    *)
(* covers only what its one file held when it began.                       *)

SegmentOf(p) == (p + SegmentSize - 1) \div SegmentSize  \* XLByteToPrevSeg
EndsSegment(p) == p % SegmentSize = 0

\* Recovery stops at the first gap.
RunOf(units) == CHOOSE p \in 0..LogSize : 1..p \subseteq units /\ p + 1 \notin units

WriteUnits(first, last) ==
    LET units == {u : u \in first..last}
    IN  disk' = [disk EXCEPT !.written = @ \cup units,
                             !.synced = IF disk.method = "open_sync" THEN @ \cup units ELSE @]

\* issue_xlog_fsync, which does nothing under open_sync, on the file that holds position p.
SyncSegmentOf(p) ==
    IF disk.method = "open_sync" THEN UNCHANGED disk
    ELSE disk' = [disk EXCEPT !.synced = @ \cup {u \in disk.written : SegmentOf(u) = SegmentOf(p)}]

-----------------------------------------------------------------------------
(* Control flow and locks.  l is a backend's locals.                       *)

Goto(l, pc) == [l EXCEPT !.pc = pc]
Become(b, l) == local' = [local EXCEPT ![b] = l]
Only(b, l) == Become(b, l) /\ UNCHANGED <<inserted, result, disk, outcome>>
Publish(b, l, pointers) ==
    result' = pointers /\ Become(b, l) /\ UNCHANGED <<inserted, disk, outcome>>
Fsync(b, l, p) == SyncSegmentOf(p) /\ Become(b, l) /\ UNCHANGED <<inserted, result, outcome>>

Free(lock) == \A b \in Backends : lock \notin local[b].holds
Released(l, lock) == [l EXCEPT !.holds = @ \ {lock}]
Acquire(b, lock, granted) == Free(lock) /\ Only(b, [granted EXCEPT !.holds = @ \cup {lock}])

\* A refusal may come at any time while the lock is held, so the wait is just a late next step.
AcquireOrWait(b, lock, granted, refused) ==
    IF Free(lock) THEN Acquire(b, lock, granted) ELSE Only(b, refused)

\* All but the call, its position and the locks is dead at pc.
Afresh(l, pc) == [l EXCEPT !.pc = pc, !.request = Zero, !.flexible = FALSE, !.seen = Zero]

\* How each caller ends, by its own copy of the pointers.  XLogFlush has its closing check.
Leave(l) ==
    CASE l.call = "XLogFlush" ->
             Afresh(l, IF l.seen.flush < l.record THEN "elog(ERROR)" ELSE "XLogFlush: return")
      [] l.call = "AdvanceXLInsertBuffer" ->
             Afresh(l, IF l.seen.write < l.record THEN "AdvanceXLInsertBuffer"
                       ELSE "AdvanceXLInsertBuffer: reuse the page")
      [] l.call = "XLogBackgroundFlush" -> Afresh(l, "XLogBackgroundFlush: return")

\* RefreshXLogWriteResult is two reads, but a backend without the lock uses only one of them.
Refreshed(l) == [l EXCEPT !.seen = result]

Returned(l) == [Afresh(l, "idle") EXCEPT !.call = "none", !.record = 0]

-----------------------------------------------------------------------------
(* XLogWrite.                                                              *)

LoopOrStop(l, stop) ==
    Goto(l, IF l.seen.write < l.request.write /\ ~stop THEN "pg_pwrite"
            ELSE "XLogWrite: after the loop")

\* As far as the request or the segment goes.  A flexible call also stops where the buffers wrap.
Write_Pages(b, l) ==
    LET limit == Min(l.request.write, SegmentOf(l.seen.write + 1) * SegmentSize)
    IN  \E end \in IF l.flexible THEN (l.seen.write + 1)..limit ELSE {limit} :
            /\ WriteUnits(l.seen.write + 1, end)
            /\ Become(b, [l EXCEPT !.seen.write = end,
                                   !.pc = IF EndsSegment(end) THEN "XLogWrite: end of segment"
                                          ELSE "XLogWrite: after the loop"])
            /\ UNCHANGED <<inserted, result, outcome>>

Flushed(l) == [l EXCEPT !.seen.flush = l.seen.write]
FlushIsDue(l) == l.seen.flush < l.request.flush /\ l.seen.flush < l.seen.write

\* A finished segment is synced at once, asked or not.  So a later flush needs only the last file.
Write_EndOfSegment(b, l) == Fsync(b, LoopOrStop(Flushed(l), l.flexible), l.seen.write)

Publishing(l) == [Afresh(l, "XLogWrite: set write pointer") EXCEPT !.seen = l.seen]

Write_Flush(b, l) ==
    IF FlushIsDue(l) THEN Fsync(b, Publishing(Flushed(l)), l.seen.write) ELSE Only(b, Publishing(l))

Write_SetWrite(b, l) ==
    Publish(b, Goto(l, "XLogWrite: set flush pointer"), [result EXCEPT !.write = l.seen.write])

Write_SetFlush(b, l) ==
    Publish(b, Leave(Released(l, "WALWriteLock")), [result EXCEPT !.flush = l.seen.flush])

-----------------------------------------------------------------------------
(* Its three callers.                                                      *)

\* What WaitXLogInsertionsToFinish can return, whatever LogwrtRqst and commit_delay add.
Finished(upto) == upto..inserted

Flush_Look(b, l) ==
    IF l.record <= result.flush THEN Only(b, Leave(Refreshed(l)))
    ELSE \E insertpos \in Finished(l.record) :
             Only(b, [l EXCEPT !.pc = "XLogFlush: get a turn",
                               !.request = [write |-> insertpos, flush |-> insertpos]])

Flush_Turn(b, l) ==
    AcquireOrWait(b, "WALWriteLock", Goto(l, "XLogFlush: recheck"), Afresh(l, "XLogFlush"))

\* With the lock held, each caller looks again before it writes.
WriteIf(needed, b, l) ==
    Only(b, IF needed THEN Goto(l, "XLogWrite")
            ELSE Leave(Released(Refreshed(l), "WALWriteLock")))

Flush_Return(b, l) ==
    /\ outcome' = [outcome EXCEPT !.promised = Max(@, l.record)]
    /\ Become(b, Returned(l))
    /\ UNCHANGED <<inserted, result, disk>>

\* In a commit this is a PANIC, which Crash covers.  Elsewhere the abort releases every LWLock.
Flush_Error(b, l) == Only(b, [Returned(l) EXCEPT !.holds = {}])

Evict_Look(b, l) ==
    Only(b, IF l.record <= result.write THEN Leave(Refreshed(l))
            ELSE [l EXCEPT !.pc = "AdvanceXLInsertBuffer: lock", !.request.write = l.record])

-----------------------------------------------------------------------------
(* The steps, by where the backend stands.  There is no default case: TLC  *)
(* stops with an error at a place that has no step.                        *)

Step(b) ==
    LET l == local[b]
        pc == l.pc
    IN  CASE pc = "idle" -> FALSE
          [] pc = "XLogFlush" -> Flush_Look(b, l)
          [] pc = "XLogFlush: get a turn" -> Flush_Turn(b, l)
          [] pc = "XLogFlush: recheck" -> WriteIf(result.flush < l.record, b, l)
          [] pc = "XLogFlush: return" -> Flush_Return(b, l)
          [] pc = "elog(ERROR)" -> Flush_Error(b, l)
          [] pc = "XLogBackgroundFlush" ->
                 Acquire(b, "WALWriteLock", Goto(l, "XLogBackgroundFlush: recheck"))
          [] pc = "XLogBackgroundFlush: recheck" ->
                 WriteIf(result.write < l.request.write \/ result.flush < l.request.flush, b, l)
          [] pc = "XLogBackgroundFlush: return" -> Only(b, Returned(l))
          [] pc = "AdvanceXLInsertBuffer" -> Evict_Look(b, l)
          [] pc = "AdvanceXLInsertBuffer: lock" ->
                 Acquire(b, "WALWriteLock", Goto(l, "AdvanceXLInsertBuffer: recheck"))
          [] pc = "AdvanceXLInsertBuffer: recheck" -> WriteIf(result.write < l.record, b, l)
          [] pc = "AdvanceXLInsertBuffer: reuse the page" -> Only(b, Returned(l))
          [] pc = "XLogWrite" -> Only(b, LoopOrStop(Refreshed(l), FALSE))
          [] pc = "pg_pwrite" -> Write_Pages(b, l)
          [] pc = "XLogWrite: end of segment" -> Write_EndOfSegment(b, l)
          [] pc = "XLogWrite: after the loop" -> Write_Flush(b, l)
          [] pc = "XLogWrite: set write pointer" -> Write_SetWrite(b, l)
          [] pc = "XLogWrite: set flush pointer" -> Write_SetFlush(b, l)

-----------------------------------------------------------------------------
(* The world outside, which is never obliged to act.                       *)

\* A commit's own new record, or an older one, as when a dirty buffer is written out.
Records == 1..LogSize

\* The WAL writer's target comes from LogwrtRqst or asyncXactLSN, and a timer decides whether it
\* flushes.  A round that has nothing to do from its start only takes the lock, and is left out.
WriterRequests ==
    {[write |-> p, flush |-> p] : p \in (result.flush + 1)..inserted}
        \cup {[write |-> p, flush |-> 0] : p \in (result.write + 1)..inserted}

Call(b) ==
    /\ local[b].pc = "idle"
    /\ \E call \in Calls :
           LET l == [local[b] EXCEPT !.call = call, !.pc = call]
           IN  CASE call = "XLogFlush" ->
                        \E p \in Records :
                            /\ inserted' = Max(inserted, p)
                            /\ Become(b, [l EXCEPT !.record = p])
                            /\ UNCHANGED <<result, disk, outcome>>
                 [] call = "XLogBackgroundFlush" ->
                        \E request \in WriterRequests, flexible \in BOOLEAN :
                            Only(b, [l EXCEPT !.request = request, !.flexible = flexible])
                 [] call = "AdvanceXLInsertBuffer" ->
                        \E p \in 1..inserted : Only(b, [l EXCEPT !.record = p])

\* A record that nobody waits for.
Insert ==
    /\ inserted < LogSize /\ inserted' = inserted + 1
    /\ UNCHANGED <<result, disk, outcome, local>>

\* The power fails, at any step.  What is written and not synced may or may not be there.
Crash ==
    /\ \E end \in RunOf(disk.synced)..RunOf(disk.written) :
           outcome' = [outcome EXCEPT !.crashed = TRUE, !.survived = end]
    /\ UNCHANGED <<inserted, result, disk, local>>

-----------------------------------------------------------------------------

\* A variant passes its own step.
RunWith(step(_)) == Insert \/ \E b \in Backends : step(b) \/ Call(b)
NextWith(step(_)) == IF outcome.crashed THEN UNCHANGED vars ELSE RunWith(step) \/ Crash

Spec == Init /\ [][NextWith(Step)]_vars

\* No crash, and weak fairness: a backend that can take a step from some point on does take one.
FairSpec == Init /\ [][RunWith(Step)]_vars /\ \A b \in Backends : WF_vars(Step(b))
=============================================================================
