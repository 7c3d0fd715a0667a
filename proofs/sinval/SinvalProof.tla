----------------------------- MODULE SinvalProof -----------------------------
(***************************************************************************)
(* No message is lost, for any number of backends and any size of ring.    *)
(*                                                                         *)
(* The ring holds each tracked reader's inbox, from its cursor on.  A      *)
(* writer stores only where minMsgNum shows that no cursor needs the       *)
(* places, and keeps the write lock until it has published.  A cleanup     *)
(* moves no cursor under a reader.  Nothing depends on the flags, the      *)
(* signals or the thresholds, so those may be anything at all.             *)
(***************************************************************************)
EXTENDS SinvalContract

ASSUME IsFiniteSet(Writers) /\ IsFiniteSet(Readers)
ASSUME RingSize \in Nat /\ Wraparound \in Nat /\ Serials \in Nat
ASSUME CleanupMin \in Nat /\ CleanupQuantum \in Nat /\ SigThreshold \in Nat
ASSUME WriteQuantum \in Nat /\ ReadBatch \in Nat /\ LongestSend \in Nat

\* No message is negative, so none looks like Reset.
Shape ==
    /\ seg \in [minMsgNum : Int, maxMsgNum : Int, nextThreshold : Any,
                buffer : [0..(RingSize - 1) -> Nat]]
    /\ slot \in [Backends -> [active : BOOLEAN, sendOnly : BOOLEAN, nextMsgNum : Int,
                              resetState : BOOLEAN, signaled : Any, hasMessages : Any]]
    /\ local \in [Backends -> [pc : STRING, call : Any, writeLock : BOOLEAN, readLock : STRING,
                               left : Nat, unflagged : SUBSET Backends, max : Int,
                               needSig : SUBSET Backends, pending : Any, due : Any]]
    /\ inFlight \in Any /\ serial \in Int /\ inbox \in [Backends -> Seq(Int)]

Writing ==
    {"SIInsertDataEntries: set maxMsgNum", "SIInsertDataEntries: set hasMessages",
     "SICleanupQueue", "SICleanupQueue: wrap"}
Reading == {"SIGetDataEntries: read maxMsgNum", "SIGetDataEntries: copy"}
Receiving ==
    Reading \cup {"SIGetDataEntries", "SIGetDataEntries: lock", "SIGetDataEntries: set hasMessages"}
Elsewhere ==
    {"idle", "SIInsertDataEntries", "ReceiveSharedInvalidMessages: test pending",
     "SICleanupQueue: write lock", "SICleanupQueue: relock", "SharedInvalBackendInit",
     "CleanupInvalidationState"}

PlacesAreKnown ==
    \A b \in Backends :
        LET l == local[b]
        IN  /\ l.pc \in Writing \cup Receiving \cup Elsewhere
            /\ l.pc \in Receiving => b \in Listeners(Now)
            /\ l.pc = "SharedInvalBackendInit" => ~slot[b].active
            /\ slot[b].active => (slot[b].sendOnly <=> b \notin Readers)

LocksExclude ==
    /\ \A b \in Backends :
           /\ local[b].pc \in Writing => local[b].writeLock
           /\ local[b].pc \in Reading => local[b].readLock = "shared"
           /\ local[b].pc = "SICleanupQueue: wrap" => local[b].readLock = "exclusive"
    /\ \A a, b \in Backends :
           /\ (local[a].pc \in Writing /\ local[b].pc \in Writing) => a = b
           /\ ~(local[a].pc = "SICleanupQueue: wrap" /\ local[b].pc \in Reading)

CursorsAreInOrder ==
    /\ seg.minMsgNum <= seg.maxMsgNum
    /\ \A b \in Tracked(Now) : slot[b].nextMsgNum \in seg.minMsgNum..seg.maxMsgNum
    /\ \A b \in Backends :
           local[b].pc = "SIGetDataEntries: copy" =>
               ~slot[b].resetState /\ local[b].max <= seg.maxMsgNum

InboxesAreAsLongAsLags ==
    /\ \A b \in Tracked(Now) : Len(inbox[b]) = Lag(Now, b)
    /\ \A b \in Backends : ~slot[b].active => Len(inbox[b]) = 0

RingHoldsInboxes ==
    \A b \in Tracked(Now) : \A i \in DOMAIN inbox[b] :
        inbox[b][i] = seg.buffer[(slot[b].nextMsgNum + i - 1) % RingSize]

RingHoldsBatch ==
    \A w \in Backends :
        local[w].pc = "SIInsertDataEntries: set maxMsgNum" =>
            \A n \in seg.maxMsgNum..(seg.maxMsgNum + Batch(Now, w) - 1) :
                seg.buffer[n % RingSize] = (serial + n - seg.maxMsgNum) % Serials

Inductive ==
    /\ PlacesAreKnown /\ LocksExclude /\ CursorsAreInOrder /\ InboxesAreAsLongAsLags
    /\ RingHoldsInboxes /\ RingHoldsBatch

Lemmas ==
    /\ \A a \in Int : a % RingSize \in 0..(RingSize - 1)
    /\ \A a \in Int : a % Serials >= 0
    /\ \A a, c \in Int : c = a - Wraparound => c % RingSize = a % RingSize
    \* Message a lies d places on from message m, where c is its place less m.
    /\ \A a, c \in Int :
           LET m == (a % RingSize) - c
               d == a - m
           IN  /\ d \in 0..(RingSize - 1) => c % RingSize = d
               /\ d \in (-RingSize)..(-1) => c % RingSize = d + RingSize
=============================================================================
