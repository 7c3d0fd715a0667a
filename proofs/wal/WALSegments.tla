----------------------------- MODULE WALSegments -----------------------------
(***************************************************************************)
(* What the proofs of the WAL and its variants share: how far the log is   *)
(* safe, and the arithmetic of segments.                                   *)
(*                                                                         *)
(* An fsync covers one file.  It makes a position durable only because all *)
(* the files before that one were synced when the writer left them.        *)
(* Nothing is ever taken from the disk, so what is said here of a position *)
(* stays true, and a stale copy of a pointer is as good as a fresh one.    *)
(***************************************************************************)
EXTENDS WALProperties, Integers

ASSUME IsFiniteSet(Backends)

Positions == 0..LogSize
Pointers == [write : Positions, flush : Positions]

LogShape ==
    /\ inserted \in Positions /\ result \in Pointers
    /\ disk \in [method : STRING, written : SUBSET (1..LogSize), synced : SUBSET (1..LogSize)]
    /\ outcome \in [promised : Nat, crashed : BOOLEAN, survived : Int]

Durable(p) == \A u \in 1..p : u \in disk.synced

\* An fsync of p's own file would make it durable.
OneFsyncAway(p) ==
    \A u \in 1..p : u \in disk.synced \/ (u \in disk.written /\ SegmentOf(u) = SegmentOf(p))

\* A write may go on from p.
Resumable(p) == OneFsyncAway(p) /\ (EndsSegment(p) => Durable(p))

OpenSyncWritesThrough == disk.method = "open_sync" => disk.written \subseteq disk.synced

FlushedIsDurable ==
    /\ Durable(result.flush)
    /\ \A b \in Backends : Durable(local[b].seen.flush)

PromisesAreKept ==
    /\ \A b \in Backends : local[b].pc = "XLogFlush: return" => Durable(local[b].record)
    /\ Durable(outcome.promised)
    /\ CommitIsDurable

Lemmas ==
    LET S == SegmentSize
    IN  /\ \A a \in Int : a = (a \div S) * S + (a % S) /\ a % S \in 0..(S - 1)
        /\ \A p, q \in Int : p < q => p * S + S <= q * S
        /\ \A a, c \in Int : c = a + S => c \div S = (a \div S) + 1
        /\ \A a, p \in Int : a = p * S => a % S = 0
=============================================================================
