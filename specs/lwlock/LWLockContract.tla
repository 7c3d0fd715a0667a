--------------------------- MODULE LWLockContract ---------------------------
(***************************************************************************)
(* What is claimed of every LWLock, whatever its queue.  A formula with no *)
(* brackets in front is an invariant: true in every reachable state.       *)
(* [][A]_vars is true of every step, <>F is "some time", []F is "always".  *)
(***************************************************************************)
EXTENDS LWLock

\* Nobody holds the lock beside an exclusive holder.
MutualExclusion ==
    \A a \in Backends :
        local[a].holds = "exclusive" => \A b \in Backends \ {a} : local[b].holds = "none"

Asleep(b) == local[b].pc = "PGSemaphoreLock" /\ sem[b] = 0
AllIdle == \A b \in Backends : local[b].pc = "idle"

\* Once all calls have returned, a semaphore holds just the stray posts that it was sent.
PostsBalance == AllIdle => sem = strays

\* LWLockWaitForVar decides on "free" only when there is no exclusive holder, and on
\* "changed" only when the variable differs from oldval.
WaitForVarSeesHolder ==
    [][\A b \in Backends : local'[b].result # local[b].result =>
          /\ local'[b].result = "free" => \A a \in Backends : local[a].holds # "exclusive"
          /\ local'[b].result = "changed" => var # local[b].old]_vars

\* Either the lock is granted again and again, or in the end every call has returned.
\* This does not say that each waiter gets its turn.
Progress ==
    \/ []<><<\E b \in Backends : local[b].holds = "none" /\ local'[b].holds # "none">>_vars
    \/ <>[]AllIdle

Abstract == INSTANCE RWLock WITH
    holds <- [b \in Backends |-> local[b].holds],
    request <- [b \in Backends |->
                   IF local[b].call \in AcquireCalls /\ local[b].holds = "none"
                   THEN [call |-> local[b].call, mode |-> local[b].mode]
                   ELSE [call |-> "none", mode |-> "none"]]

\* Every step is a step of the abstract reader-writer lock, or leaves that as it was.
RefinesRWLock == Abstract!Spec
=============================================================================
