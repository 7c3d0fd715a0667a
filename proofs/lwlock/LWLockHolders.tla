--------------------------- MODULE LWLockHolders ----------------------------
(***************************************************************************)
(* What the proofs of the LWLock and its variants share: the shape of the  *)
(* state, and who holds the lock where.  Exclusion does not depend on the  *)
(* wait list or the semaphores, so those may be anything at all.           *)
(***************************************************************************)
EXTENDS LWLockContract

ASSUME IsFiniteSet(Backends) /\ Calls \subseteq STRING
ASSUME MaxBackends \in Nat /\ SharedMask \in Nat /\ StrayPosts \in Nat

Words ==
    [count : 0..SharedMask, exclusive : BOOLEAN, hasWaiters : BOOLEAN, releaseOk : BOOLEAN,
     locked : BOOLEAN]

Shape ==
    /\ word \in Words
    /\ local \in [Backends -> [pc : STRING, call : STRING, mode : STRING, try : STRING,
                               resume : STRING, holds : {"none", "shared", "exclusive"},
                               old : Any, seen : Any, picks : Any, extra : Any, result : Any,
                               marks : Any]]
    /\ queue \in Any /\ waiting \in Any /\ sem \in Any /\ var \in Any /\ strays \in Any

Holders(mode) == {b \in Backends : local[b].holds = mode}

Attempting == {"LWLockAttemptLock", "LWLockAttemptLock: CAS", "LWLockAcquire: set RELEASE_OK"}
Queueing == {"LWLockQueueSelf", "LWLockQueueSelf: set HAS_WAITERS", "LWLockQueueSelf: unlock"}
Watching ==
    {"LWLockConflictsWithVar", "LWLockConflictsWithVar: read variable",
     "LWLockWaitForVar: set RELEASE_OK"}
Updating ==
    {"LWLockUpdateVar", "LWLockUpdateVar: lock", "LWLockUpdateVar: unlock", "LWLockReleaseClearVar"}

\* From these a backend only goes on to return, or to its resume.
Finishing ==
    {"LWLockDequeueSelf", "LWLockDequeueSelf: read", "LWLockDequeueSelf: clear HAS_WAITERS",
     "LWLockDequeueSelf: unlock", "LWLockDequeueSelf: set RELEASE_OK", "LWLockWakeup",
     "LWLockWakeup: read", "LWLockWakeup: CAS", "LWLockWakeup: clear lwWaiting",
     "LWLockWakeup: post", "PGSemaphoreLock", "PGSemaphoreUnlock: give back",
     "LWLockWaitForVar: return"}

\* A backend that will try for the lock, or watch it, does not hold it.  One that will release does.
PlacesAgreeWithHolds ==
    \A b \in Backends :
        LET l == local[b]
        IN  /\ \/ l.pc \in Attempting /\ l.holds = "none" /\ l.mode \in Modes
               \/ l.pc \in Queueing /\ l.holds = "none"
                                    /\ (l.mode \in Modes \/ l.call = "LWLockWaitForVar")
               \/ l.pc \in Watching /\ l.holds = "none" /\ l.call = "LWLockWaitForVar"
               \/ l.pc \in Updating \cup {"LWLockRelease"} /\ l.holds # "none"
               \/ l.pc \in Finishing \cup {"idle"}
            /\ \/ l.resume = "return"
               \/ /\ l.pc = "PGSemaphoreLock" /\ l.holds = "none"
                  /\ \/ l.resume = "LWLockAcquire: set RELEASE_OK" /\ l.mode \in Modes
                     \/ l.resume = "LWLockConflictsWithVar" /\ l.call = "LWLockWaitForVar"

BitMeansWriter == word.exclusive <=> Holders("exclusive") # {}
=============================================================================
