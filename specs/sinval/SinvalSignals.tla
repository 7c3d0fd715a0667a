---------------------------- MODULE SinvalSignals ----------------------------
(***************************************************************************)
(* What is claimed of the catch-up signal, true or not.  SinvalContract    *)
(* has a key to the formulas.                                              *)
(***************************************************************************)
EXTENDS SinvalContract

\* Insert_Flag in the order that the C library takes, for a counterexample that it can retrace.
FlagInOrder(s, b, l) == {Flagged(s, b, l, CHOOSE r \in l.unflagged : TRUE)}

FarBehind(b) == b \in Tracked(Now) /\ Lag(Now, b) > SigThreshold
Overlooked(b) == FarBehind(b) /\ ~slot[b].signaled

\* A responsive backend that is far behind is in the end signalled, or catches up, or is reset.
ChainReachesEveryone == \A b \in Readers \ Stuck : Overlooked(b) ~> ~Overlooked(b)

\* The same as ChainReachesEveryone, but only from a moment when a signal is on its way to anyone.
StartedChainFinishes ==
    \A b \in Readers \ Stuck : (Overlooked(b) /\ inFlight # {}) ~> ~Overlooked(b)

\* A responsive backend that has been signalled does not stay far behind.
SignalIsAnswered ==
    \A b \in Readers \ Stuck : (FarBehind(b) /\ slot[b].signaled) ~> ~FarBehind(b)

\* Of the backends that hold the read lock, at most one is far behind and has a signal in hand.
OneCatchUpAtATime ==
    LET reading == {b \in Readers : local[b].readLock = "shared"}
    IN  Cardinality({b \in reading : FarBehind(b) /\ slot[b].signaled /\ local[b].pending}) <= 1

HandingOver(b) ==
    /\ local[b].call = "ReceiveSharedInvalidMessages"
    /\ local[b].pc \in {"SICleanupQueue: write lock", "SICleanupQueue", "SICleanupQueue: wrap"}

Chains ==
    Cardinality(inFlight) + Cardinality({b \in Readers : local[b].pending})
        + Cardinality({b \in Readers : HandingOver(b)})

\* A chain is a signal on its way, or in hand, or being passed on.  Only a writer's step adds one,
\* and only one.  Readers pass chains on, or end them.
OnlyWritersStartChains ==
    [][\/ Chains' <= Chains
       \/ /\ Chains' = Chains + 1
          /\ \E w \in Writers : local[w].left > 0 /\ local'[w] # local[w]]_vars

\* A backend that has caught up can be signalled again.
SignalIsForgotten == \A b \in Readers : slot[b].signaled => slot[b].resetState \/ Lag(Now, b) > 0

\* A backend is signalled before it is reset.  This needs short sends, and no other reader.
SignalComesFirst == \A b \in Readers : slot[b].resetState => slot[b].signaled

NewlySignalled == {b \in Readers : ~slot[b].signaled /\ slot'[b].signaled}

\* A step signals one backend at most: the furthest of those far behind that have no signal yet.
SignalsOneLaggard ==
    [][/\ Cardinality(NewlySignalled) <= 1
       /\ \A b \in NewlySignalled :
              /\ FarBehind(b)
              /\ \A o \in Readers :
                     (Overlooked(o) /\ ~slot'[o].resetState) => Lag(Now, o) <= Lag(Now, b)]_vars
=============================================================================
