------------------------------ MODULE FairTurn ------------------------------
(***************************************************************************)
(* What the locks of "WIP: 'More fair' LWLocks" (Alexander Korotkov,       *)
(* pgsql-hackers, 13 August 2018) share: a reader can be sent to the queue *)
(* though no writer holds the lock.                                        *)
(*                                                                         *)
(* The exemptions are those of the thread's later patch, fair-6: a reader  *)
(* that has slept, one that found the queue empty as it joined, and        *)
(* LWLockAcquireOrWait.  Without the first two, a reader would be woken in *)
(* vain, or wait behind its own queue entry.                               *)
(***************************************************************************)
EXTENDS LWLockCoarse

Exempt(l) == l.try = "woken" \/ "exempt" \in l.marks \/ l.call = "LWLockAcquireOrWait"
Joining(l) == IF queue = <<>> /\ l.mode = "shared" THEN [l EXCEPT !.marks = {"exempt"}] ELSE l

\* A new reader stays out if closed.
Admits(l, closed) == FreeFor(word, l.mode) /\ (l.mode = "exclusive" \/ Exempt(l) \/ ~closed)

\* An attempt's successful swap, which leaves the word as w.
Admit(b, l, w, marks) ==
    /\ word' = w
    /\ Become(b, Granted([l EXCEPT !.marks = marks]))
    /\ UNCHANGED <<queue, waiting, sem, var, strays>>
TurnAway(b, l, w) ==
    /\ word' = w
    /\ Become(b, Refused([l EXCEPT !.marks = IF l.try = "woken" /\ l.mode = "shared"
                                             THEN {"exempt"} ELSE {}]))
    /\ UNCHANGED <<queue, waiting, sem, var, strays>>

\* b's fine and coarse steps, given a variant's successful swap and its release.
FineWith(b, decide(_, _), release(_, _)) ==
    LET l == local[b]
    IN  CASE l.pc = "LWLockAttemptLock: CAS" /\ word = l.seen -> decide(b, l)
          [] l.pc = "LWLockQueueSelf: set HAS_WAITERS" -> Queue_Push(b, Joining(l))
          [] l.pc = "LWLockRelease" -> release(b, l)
          [] OTHER -> Step(b)
CoarseWith(b, decide(_, _), release(_, _)) ==
    LET l == local[b]
    IN  CASE l.pc = "LWLockAttemptLock" -> decide(b, l)
          [] l.pc = "LWLockQueueSelf" -> Queue_Whole(b, Joining(l))
          [] l.pc = "LWLockRelease" -> release(b, l)
          [] OTHER -> CoarseStep(b)
=============================================================================
