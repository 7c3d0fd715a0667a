------------------------------ MODULE MCLWLock ------------------------------
(***************************************************************************)
(* Ways to make the LWLock's models, and its variants', smaller.           *)
(***************************************************************************)
EXTENDS LWLockCoarse

\* With no LWLockWaitForVar nobody reads the variable, so one value does for it.
OneValue == {0}

\* For SYMMETRY: states that differ only by the backends' names count as one.
Renamings == Permutations(Backends)

(* Nameless is a VIEW: TLC takes two states with the same view for one.  It *)
(* is equal only for states that differ by a renaming of backends, so it    *)
(* does what SYMMETRY does, without trying all n! renamings of each state.  *)
(*                                                                          *)
(* Names occur only in the queue and in wakers' picks.  If no backend is    *)
(* listed twice, and no listed one has picks, each name can be replaced by  *)
(* its owner's state.  Otherwise the view is the state itself.              *)
Own(b) == <<[local[b] EXCEPT !.picks = Len(@)], waiting[b], sem[b], strays[b]>>
Described(list) == [i \in DOMAIN list |-> Own(list[i])]
Nameless ==
    LET wakers == {b \in Backends : local[b].picks # <<>>}
        listed == Range(queue) \cup UNION {Range(local[b].picks) : b \in wakers}
        entries == Len(queue) + Cardinality(UNION {{b} \X DOMAIN local[b].picks : b \in wakers})
        rest == Backends \ listed
        tree == TLCEval([b \in rest |-> <<Own(b), Described(local[b].picks)>>])
        copies(b) == Cardinality({a \in rest : tree[a] = tree[b]})
    IN  IF Cardinality(listed) = entries /\ wakers \subseteq rest
        THEN <<word, var, Described(queue), {<<tree[b], copies(b)>> : b \in rest}>>
        ELSE vars

(* FewSwitches is an ACTION_CONSTRAINT: a backend can be overtaken only when *)
(* it is idle, holds the lock, sleeps, or is about to start a wakeup pass.   *)
(* What TLC finds under it is real.  A pass under it is only `bounded`.      *)
Pauses == {"idle", "LWLockRelease", "PGSemaphoreLock", "LWLockWakeup"}
FewSwitches == \A b \in Backends : local[b].pc \notin Pauses => local'[b] # local[b]
=============================================================================
