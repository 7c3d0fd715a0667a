----------------------------- MODULE LocklessV1 -----------------------------
(***************************************************************************)
(* The lockless queue's first version.  A releaser walks the queue while   *)
(* it still holds the lock, and one swap frees the lock and installs the   *)
(* ends.  There is no WAKE_UP_LOCK.  Its models have no rereads, and post  *)
(* the last pick first.                                                    *)
(***************************************************************************)
EXTENDS LocklessCoarse

\* A reader that has begun to walk finishes, even if another has come in since.
V1_Read(b, l) ==
    IF PassDue(Freed(l)) THEN Just(b, FirstRound(Releasing(l), word)) ELSE Free_Read(b, l)

\* A release that wakes nobody sets RELEASE_OK, even while a woken locker has yet to retry.
V1_Cas(b, l) ==
    IF word = l.seen THEN Write(b, [Freed(l) EXCEPT !.releaseOk = TRUE], Idle) ELSE V1_Read(b, l)

V1Step(b) ==
    LET l == local[b]
    IN  CASE l.pc = "LWLockRelease" -> V1_Read(b, l)
          [] l.pc = "LWLockRelease: CAS" -> V1_Cas(b, l)
          [] l.pc = "LWLockWakeup: CAS" /\ l.call # "LWLockUpdateVar" ->
                 Install(b, l, Settled(Freed(l), l), "none")
          [] OTHER -> LocklessStep(b)

V1Spec == LocklessInit /\ [][LocklessNext(V1Step)]_locklessVars

\* The release is the walk here, so it stays as it is.
V1CoarseStep(b) == Coarsened(b, V1Step(b), V1Step(b))
V1CoarseSpec == LocklessInit /\ [][LocklessNext(V1CoarseStep)]_locklessVars
FairV1CoarseSpec == V1CoarseSpec /\ \A b \in Backends : WF_locklessVars(V1CoarseStep(b))
V1CoarseLocal == TLCEval([b \in Backends |-> Restarted(local[b])])
=============================================================================
