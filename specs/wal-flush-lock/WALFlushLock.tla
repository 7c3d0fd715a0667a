---------------------------- MODULE WALFlushLock ----------------------------
(***************************************************************************)
(* XLogWrite as the patch in "An attempt to reduce WALWriteLock            *)
(* contention" has it: every fsync is under a new WALFlushLock, and never  *)
(* under WALWriteLock.  Line numbers are those of the patched xlog.c.      *)
(*                                                                         *)
(* With the stock XLogFlush this is a RECONSTRUCTION of the thread's first *)
(* stage, whose code was not posted.  WALGroup.tla adds the rest.          *)
(*                                                                         *)
(* The patch is from 2016, when one spinlock covered both pointers.  So    *)
(* here a step may read or write the two together.                         *)
(***************************************************************************)
EXTENDS WALProperties

\* 2177.  The backend's copy of the flush pointer is not used before it is set again.
Write_Start(b, l) == Only(b, LoopOrStop([l EXCEPT !.seen.write = result.write], FALSE))

-----------------------------------------------------------------------------
(* The end of a segment: swap one lock for the other, sync, and swap back. *)

\* 2348-2352.  The caller says what becomes of the write lock.
Segment_SetWrite(b, l) ==
    Publish(b, Goto(l, "XLogWrite: lock to sync segment"), [result EXCEPT !.write = l.seen.write])

\* 2407-2415.
Segment_SetFlush(b, l) ==
    Publish(b, [Released(l, "WALFlushLock") EXCEPT !.pc = "XLogWrite: relock", !.seen = Zero],
            [result EXCEPT !.flush = Max(@, l.seen.write)])

\* 2423-2440.  Others may have written meanwhile.
Resumed(l) == LoopOrStop([l EXCEPT !.seen.write = result.write], l.flexible)

-----------------------------------------------------------------------------
(* After the loop: give up the write lock, and only then flush.            *)

\* 2450-2457.
Write_Unlock(b, l) ==
    LET pointers == [result EXCEPT !.write = Max(@, l.seen.write)]
    IN  Publish(b, [Released(l, "WALWriteLock") EXCEPT
                        !.pc = "XLogWrite: flush if asked", !.seen = pointers,
                        !.request.write = 0, !.flexible = FALSE],
                pointers)

FlushLoop(l) == [l EXCEPT !.pc = "XLogWrite: flush loop", !.seen = Zero]

\* 2482-2492.
Write_FlushIf(allowed, b, l) == Only(b, IF FlushIsDue(l) /\ allowed THEN FlushLoop(l) ELSE Leave(l))

\* 2496-2503.
Loop_Look(b, l) ==
    Only(b, IF FlushIsDue(Refreshed(l))
            THEN [l EXCEPT !.pc = "XLogWrite: lock to flush", !.seen.write = result.write]
            ELSE Leave(Refreshed(l)))

\* 2520-2527.  The write pointer is not read again.
Loop_Recheck(b, l) ==
    LET now == [l EXCEPT !.seen.flush = result.flush]
    IN  Only(b, IF FlushIsDue(now) THEN [l EXCEPT !.pc = "issue_xlog_fsync", !.request = Zero]
                ELSE Leave(Released(now, "WALFlushLock")))

\* 2542-2555.
SetFlushAndLeave(b, l, p) ==
    Publish(b, Leave([Released(l, "WALFlushLock") EXCEPT !.seen.flush = p]),
            [result EXCEPT !.flush = p])

-----------------------------------------------------------------------------

FlushLockStep(b) ==
    LET l == local[b]
        pc == l.pc
    IN  CASE pc = "XLogWrite" -> Write_Start(b, l)
          [] pc = "XLogWrite: end of segment" -> Segment_SetWrite(b, Released(l, "WALWriteLock"))
          [] pc = "XLogWrite: lock to sync segment" ->
                 Acquire(b, "WALFlushLock", Goto(l, "issue_xlog_fsync: finished segment"))
          [] pc = "issue_xlog_fsync: finished segment" ->
                 Fsync(b, Goto(l, "XLogWrite: segment is synced"), l.seen.write)
          [] pc = "XLogWrite: segment is synced" -> Segment_SetFlush(b, l)
          [] pc = "XLogWrite: relock" -> Acquire(b, "WALWriteLock", Resumed(l))
          [] pc = "XLogWrite: after the loop" -> Write_Unlock(b, l)
          [] pc = "XLogWrite: flush if asked" -> Write_FlushIf(disk.method = "fsync", b, l)
          [] pc = "XLogWrite: flush loop" -> Loop_Look(b, l)
          [] pc = "XLogWrite: lock to flush" ->
                 AcquireOrWait(b, "WALFlushLock", Goto(l, "XLogWrite: recheck"), FlushLoop(l))
          [] pc = "XLogWrite: recheck" -> Loop_Recheck(b, l)
          [] pc = "issue_xlog_fsync" -> Fsync(b, Goto(l, "XLogWrite: is synced"), l.seen.write)
          [] pc = "XLogWrite: is synced" -> SetFlushAndLeave(b, l, l.seen.write)
          [] OTHER -> Step(b)

FlushLockSpec == Init /\ [][NextWith(FlushLockStep)]_vars
FairFlushLockSpec ==
    Init /\ [][RunWith(FlushLockStep)]_vars /\ \A b \in Backends : WF_vars(FlushLockStep(b))
=============================================================================
