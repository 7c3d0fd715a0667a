-------------------------- MODULE LocklessRepaired --------------------------
(***************************************************************************)
(* A repair of Lockless.tla, in three places.  The C has a fourth, a pair  *)
(* of barriers, which sequential consistency cannot show.                  *)
(***************************************************************************)
EXTENDS LocklessCoarse

\* 1. A variable waiter knows whether it queued, and does not ask its lwWaiting.
RepairedVar_Cas(b, l) == Var_Cas(b, l, SleepAndLook(l))

\* 2. Only LWLockReleaseClearVar's release clears LOCK_VAR, since only then is it the releaser's.
RepairedFreed(l) == [Freed(l) EXCEPT !.lockVar = word.lockVar /\ l.call # "LWLockReleaseClearVar"]

\* 3. LWLockUpdateVar leaves the queue alone while a releaser walks it.  That walker's swap takes
\* off everyone who then waits until free, and under LOCK_VAR no waiter for the variable can join.
\* No new walker can start while the updater holds the lock.
Yielding(l) == l.call = "LWLockUpdateVar" /\ l.seen.wakeUpLock
Retry(l) ==
    IF Yielding(l) THEN Goto(l, "LWLockUpdateVar: unlock") ELSE FirstRound(l, l.seen)
Update_Unlock(b, l) ==
    IF word = l.seen THEN Var_Unlock(b, Return(l))
    ELSE /\ Become(b, Retry([l EXCEPT !.seen = word]))
         /\ UNCHANGED <<word, queue, waiting, sem, var, strays, slots>>

RepairedStep(b) ==
    LET l == local[b]
    IN  CASE l.pc = "LWLockConflictsWithVar: CAS" -> RepairedVar_Cas(b, l)
          [] l.pc = "LWLockRelease: CAS" -> Release_Cas(b, l, RepairedFreed(l))
          [] l.pc = "LWLockUpdateVar: store" -> Update_Store(b, Retry(l))
          [] l.pc = "LWLockUpdateVar: unlock" -> Update_Unlock(b, l)
          [] OTHER -> LocklessStep(b)

RepairedCoarseStep(b) ==
    Coarsened(b, RepairedStep(b), LocklessReleaseTo(b, RepairedFreed(local[b])))
RepairedSpec == LocklessInit /\ [][LocklessNext(RepairedStep)]_locklessVars
RepairedCoarseSpec == LocklessInit /\ [][LocklessNext(RepairedCoarseStep)]_locklessVars
FairRepairedCoarseSpec ==
    RepairedCoarseSpec /\ \A b \in Backends : WF_locklessVars(RepairedCoarseStep(b))
=============================================================================
