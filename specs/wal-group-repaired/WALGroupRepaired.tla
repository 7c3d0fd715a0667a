-------------------------- MODULE WALGroupRepaired --------------------------
(***************************************************************************)
(* A repair of WALGroup.tla, made of deletions.                            *)
(*                                                                         *)
(* At a segment's end the writer keeps WALWriteLock and wakes nobody.  So  *)
(* the write pointer leaves a segment only once that is synced, and a      *)
(* follower wakes only when its record is written.  Every other fsync is   *)
(* still outside WALWriteLock.  The locks are taken in one order: the      *)
(* write lock, then the flush lock.                                        *)
(*                                                                         *)
(* The open_sync methods take the same path as the others, on which        *)
(* issue_xlog_fsync does nothing for them.                                 *)
(*                                                                         *)
(* The repair's last part is a barrier, which only the C library can show. *)
(***************************************************************************)
EXTENDS WALGroupProperties

RepairedStep(b) ==
    LET l == local[b]
        pc == l.pc
    IN  CASE pc = "XLogWrite: end of segment" -> Alone(Segment_SetWrite(b, l))
          [] pc = "XLogWrite: lock to sync segment" -> Alone(FlushLockStep(b))
          [] pc = "XLogWrite: relock" -> Alone(Only(b, Resumed(l)))
          [] pc = "XLogWrite: flush if asked" /\ l.batch = <<>> ->
                 Alone(Write_FlushIf(TRUE, b, l))
          [] pc = "XLogFsync" -> Alone(Fsync_StartIf(TRUE, b, l))
          [] OTHER -> GroupStep(b)

RepairedSpec == GroupInit /\ [][GroupNextWith(RepairedStep)]_allVars
FairRepairedSpec ==
    /\ GroupInit /\ [][GroupRunWith(RepairedStep)]_allVars
    /\ \A b \in Backends : WF_allVars(RepairedStep(b))
=============================================================================
