----------------------------- MODULE LocklessV1 -----------------------------
(***************************************************************************)
(* The lockless queue's first version.  A releaser walks the queue while   *)
(* it still holds the lock, and one swap frees the lock and installs the   *)
(* ends.  There is no WAKE_UP_LOCK.  Its models have no rereads, and post  *)
(* the last pick first.                                                    *)
(***************************************************************************)
EXTENDS LocklessCoarse

\* A reader that has begun to walk finishes, even if another has come in since.
V1Release_Read(b, l) ==
    IF ~LocklessWakeupDue(Freed(l)) THEN Release_Read(b, l)
    ELSE /\ Become(b, FirstRound(Releasing(l), word))
         /\ UNCHANGED <<word, queue, waiting, sem, var, strays, slots>>

\* A release that wakes nobody sets RELEASE_OK, even while a woken locker has yet to retry.
V1Release_Cas(b, l) ==
    IF word # l.seen THEN V1Release_Read(b, l)
    ELSE /\ word' = [Freed(l) EXCEPT !.releaseOk = TRUE]
         /\ Become(b, Idle)
         /\ UNCHANGED <<queue, waiting, sem, var, strays, slots>>

V1Step(b) ==
    LET l == local[b]
    IN  CASE l.pc = "LWLockRelease" -> V1Release_Read(b, l)
          [] l.pc = "LWLockRelease: CAS" -> V1Release_Cas(b, l)
          [] l.pc = "LWLockWakeup: CAS" /\ l.call # "LWLockUpdateVar" ->
                 Install(b, l, LocklessAfterPass(Freed(l), l), "none")
          [] OTHER -> LocklessStep(b)

V1Spec == LocklessInit /\ [][LocklessNext(V1Step)]_locklessVars

\* The release is the walk here, so it stays as it is.
V1CoarseStep(b) == Coarsened(b, V1Step(b), V1Step(b))
V1CoarseSpec == LocklessInit /\ [][LocklessNext(V1CoarseStep)]_locklessVars
FairV1CoarseSpec == V1CoarseSpec /\ \A b \in Backends : WF_locklessVars(V1CoarseStep(b))
V1CoarseLocal == TLCEval([b \in Backends |-> Restarted(local[b])])
=============================================================================
