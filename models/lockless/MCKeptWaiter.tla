---------------------------- MODULE MCKeptWaiter ----------------------------
(***************************************************************************)
(* A constraint that aims six backends at the hardest case of a walker's   *)
(* retry: it has kept a writer from between two readers, and must link     *)
(* that to a newcomer who joined behind the second.                        *)
(***************************************************************************)
EXTENDS MCLockless

CONSTANTS First, Sleepers
Newcomers == Backends \ (Sleepers \cup {First})

\* First takes the lock, all Sleepers queue in any modes, and Newcomers ask while First walks.
MayCall(b) ==
    CASE b = First -> AllIdle /\ local'[b].mode = "exclusive"
      [] b \in Sleepers -> local[First].pc = "LWLockRelease"
      [] OTHER -> Walking(local[First])
Staged ==
    /\ \A b \in Backends : local[b].pc = "idle" /\ local'[b] # local[b] => MayCall(b)
    /\ local[First].pc = "LWLockRelease" /\ local'[First] # local[First] => Range(queue) = Sleepers
    /\ FewSwitches

RoleRenamings == Permutations(Sleepers) \cup Permutations(Newcomers)
=============================================================================
