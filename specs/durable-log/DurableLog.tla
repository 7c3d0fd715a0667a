----------------------------- MODULE DurableLog -----------------------------
(***************************************************************************)
(* What a caller may rely on from a write-ahead log: once it has been told *)
(* that a position is flushed, a crash leaves everything up to there.      *)
(* There are no locks, files or pointers here.  rwlock/RWLock.tla has a    *)
(* key to the notation, and says what it is to refine a module.            *)
(***************************************************************************)
EXTENDS Naturals

CONSTANT LogSize

VARIABLES
    inserted,  \* the end of the log in memory
    durable,   \* the end of the unbroken run of it that is on disk
    promised,  \* the furthest position that a caller has been told is flushed
    crashed,
    survived   \* after the crash: the end of what recovery finds
vars == <<inserted, durable, promised, crashed, survived>>

Init == inserted = 0 /\ durable = 0 /\ promised = 0 /\ crashed = FALSE /\ survived = 0

Insert == inserted' \in inserted..LogSize /\ UNCHANGED <<durable, promised, crashed, survived>>
Persist == durable' \in durable..inserted /\ UNCHANGED <<inserted, promised, crashed, survived>>
Promise == promised' \in promised..durable /\ UNCHANGED <<inserted, durable, crashed, survived>>

\* Recovery may find more than was known to be on disk, and never less.
Crash ==
    /\ crashed' = TRUE /\ survived' \in durable..inserted
    /\ UNCHANGED <<inserted, durable, promised>>

Next == ~crashed /\ (Insert \/ Persist \/ Promise \/ Crash)
Spec == Init /\ [][Next]_vars
=============================================================================
