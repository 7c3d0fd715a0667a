------------------------------ MODULE WALGroup ------------------------------
(***************************************************************************)
(* The whole patch in "An attempt to reduce WALWriteLock contention", from *)
(* its text.  Line numbers are those of the patched xlog.c.                *)
(*                                                                         *)
(* Committers push themselves on a lock-free list.  The one that finds it  *)
(* empty leads: it gets WALWriteLock, takes the list as its batch, writes  *)
(* for all, and wakes them.  Each then sees to its own flush.              *)
(*                                                                         *)
(* A failed compare-and-swap changes nothing that others read, so a push   *)
(* is one step.  A leader reads each link before it lets that follower go, *)
(* so the list is a sequence.  Whether that order survives weak memory is  *)
(* for the C checks.                                                       *)
(***************************************************************************)
EXTENDS WALFlushLock

CONSTANT StrayPosts  \* how many posts arrive from other users of the semaphores

VARIABLES
    pending,  \* pendingWriteWALList, newest first
    proc      \* proc[b]: b's PGPROC
listVars == <<pending, proc>>
allVars == <<vars, listVars>>

NewProc ==
    [writeWAL |-> FALSE,  \* b waits for a leader
     sem      |-> 0,
     strays   |-> 0]      \* the stray posts that b has been sent (bookkeeping only)

MoreLocals ==
    [extra    |-> 0,      \* extraWaits: the posts that b has absorbed, to be given back
     batch    |-> <<>>,   \* as leader: those whom it has yet to wake, itself last
     posting  |-> FALSE]  \*   and whether it has cleared the first one's writeWAL

GroupInit ==
    /\ InitWith(Idle @@ MoreLocals)
    /\ pending = <<>> /\ proc = TLCEval([b \in Backends |-> NewProc])

Range(s) == {s[i] : i \in DOMAIN s}
Alone(action) == action /\ UNCHANGED listVars

\* 2805-2831.  The backend's writePos is its request.write.
Join(b, l) ==
    /\ pending' = <<b>> \o pending
    /\ proc' = [proc EXCEPT ![b].writeWAL = TRUE]
    /\ Only(b, Goto(l, IF pending = <<>> THEN "XLogFlush: lead" ELSE "PGSemaphoreLock"))

-----------------------------------------------------------------------------
(* The leader.                                                             *)

\* 2885-2913.
Lead_Take(b, l) ==
    LET positions == {local[p].request.write : p \in Range(pending)} \cup {0}
        largest == CHOOSE p \in positions : \A q \in positions : q <= p
    IN  /\ pending' = <<>>
        /\ UNCHANGED proc
        /\ Only(b, [l EXCEPT !.pc = "XLogFlush: recheck batch", !.batch = pending,
                             !.request = [write |-> largest, flush |-> largest]])

\* 2916-2945.
Lead_Recheck(b, l) ==
    Only(b, IF result.flush < l.request.flush THEN Goto(l, "XLogWrite")
            ELSE Goto(Released(Refreshed(l), "WALWriteLock"), "XLogFlush: flushed already"))

\* The patch has its wakeup loop three times: at 2356, 2463 and 2923.  Each runs to the batch's end.
WakesFirst ==
    {"XLogWrite: lock to sync segment", "XLogWrite: flush if asked", "XLogFlush: flushed already"}

Wake(b, l) ==
    LET p == Head(l.batch)
    IN  /\ proc' = IF l.posting THEN [proc EXCEPT ![p].sem = @ + 1]
                   ELSE [proc EXCEPT ![p].writeWAL = FALSE]
        /\ Only(b, IF p = b \/ l.posting THEN [l EXCEPT !.batch = Tail(@), !.posting = FALSE]
                   ELSE [l EXCEPT !.posting = TRUE])
        /\ UNCHANGED pending

-----------------------------------------------------------------------------
(* A follower.                                                             *)

Woken(l) == Afresh(l, IF l.extra > 0 THEN "PGSemaphoreUnlock" ELSE "XLogFlush: follow")

\* 2835-2836 and 2879.  LWLock.tla says why one step does for the wait and the read.
Sleep(b, l) ==
    /\ proc[b].sem > 0
    /\ proc' = [proc EXCEPT ![b].sem = @ - 1]
    /\ Only(b, IF proc[b].writeWAL THEN [l EXCEPT !.extra = @ + 1] ELSE Woken(l))
    /\ UNCHANGED pending

\* 2839-2840.
GiveBack(b, l) ==
    /\ proc' = [proc EXCEPT ![b].sem = @ + 1]
    /\ Only(b, Woken([l EXCEPT !.extra = @ - 1]))
    /\ UNCHANGED pending

\* 2848-2853, and again at 2859-2863.  The test at 2866 repeats this one on the same copy.
Follow_Look(b, l) ==
    Only(b, IF l.record <= result.flush THEN Leave(Refreshed(l))
            ELSE Goto(l, "XLogFlush: lock to flush"))

\* 11978-11994 and 12043.  At 11980 a copy of the write pointer cannot be ahead of the original.
Fsync_StartIf(allowed, b, l) ==
    Only(b, IF l.record <= result.flush THEN Leave(Released(Refreshed(l), "WALFlushLock"))
            ELSE IF allowed THEN Goto(l, "XLogFsync: reread")
            ELSE Leave(Refreshed(l)))

\* 11998-12020.  The file is chosen by the write pointer.
Fsync_Reread(b, l) ==
    Only(b, IF l.record <= result.flush THEN Leave(Released(Refreshed(l), "WALFlushLock"))
            ELSE [l EXCEPT !.pc = "issue_xlog_fsync: follower", !.seen.write = result.write])

-----------------------------------------------------------------------------

GroupStep(b) ==
    LET l == local[b]
        pc == l.pc
    IN  CASE pc \in WakesFirst /\ l.batch # <<>> -> Wake(b, l)
          [] pc = "XLogFlush: get a turn" -> Join(b, l)
          [] pc = "XLogFlush: lead" ->
                 Alone(Acquire(b, "WALWriteLock", Goto(l, "XLogFlush: take the list")))
          [] pc = "XLogFlush: take the list" -> Lead_Take(b, l)
          [] pc = "XLogFlush: recheck batch" -> Alone(Lead_Recheck(b, l))
          [] pc = "XLogFlush: flushed already" /\ l.batch = <<>> -> Alone(Only(b, Leave(l)))
          [] pc = "PGSemaphoreLock" -> Sleep(b, l)
          [] pc = "PGSemaphoreUnlock" -> GiveBack(b, l)
          [] pc = "XLogFlush: follow" -> Alone(Follow_Look(b, l))
          [] pc = "XLogFlush: lock to flush" ->
                 Alone(AcquireOrWait(b, "WALFlushLock", Goto(l, "XLogFsync"),
                                     Goto(l, "XLogFlush: follow")))
          [] pc = "XLogFsync" -> Alone(Fsync_StartIf(disk.method = "fsync", b, l))
          [] pc = "XLogFsync: reread" -> Alone(Fsync_Reread(b, l))
          [] pc = "issue_xlog_fsync: follower" ->
                 Alone(Fsync(b, Afresh(l, "XLogFsync: is synced"), l.seen.write))
          \* 12024-12037.  The flush pointer goes to the follower's record, written or not.
          [] pc = "XLogFsync: is synced" -> Alone(SetFlushAndLeave(b, l, l.record))
          [] OTHER -> Alone(FlushLockStep(b))

RECURSIVE StraysSentTo(_)
StraysSentTo(set) ==
    IF set = {} THEN 0
    ELSE LET b == CHOOSE b \in set : TRUE IN proc[b].strays + StraysSentTo(set \ {b})

StrayPost(b) ==
    /\ StrayPosts > 0 /\ StraysSentTo(Backends) < StrayPosts
    /\ proc' = [proc EXCEPT ![b].sem = @ + 1, ![b].strays = @ + 1]
    /\ UNCHANGED <<vars, pending>>

GroupRunWith(step(_)) ==
    Alone(Insert) \/ \E b \in Backends : step(b) \/ Alone(Call(b)) \/ StrayPost(b)
GroupNextWith(step(_)) ==
    IF outcome.crashed THEN UNCHANGED allVars ELSE GroupRunWith(step) \/ Alone(Crash)

GroupSpec == GroupInit /\ [][GroupNextWith(GroupStep)]_allVars
FairGroupSpec ==
    /\ GroupInit /\ [][GroupRunWith(GroupStep)]_allVars
    /\ \A b \in Backends : WF_allVars(GroupStep(b))
=============================================================================
