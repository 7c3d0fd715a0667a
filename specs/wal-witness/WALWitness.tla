----------------------------- MODULE WALWitness -----------------------------
(***************************************************************************)
(* Invariants that are meant to fail.  Each counterexample is a run of the *)
(* repaired patch that does what the patch was written for.                *)
(***************************************************************************)
EXTENDS WALGroupRepaired

\* Nobody is ever at a write while another backend is at an fsync.
NoWriteDuringFsync ==
    ~\E a, b \in Backends :
        /\ disk.method = "fsync"
        /\ local[a].pc = "pg_pwrite" /\ local[b].pc = "issue_xlog_fsync"

\* The followers whose records leader b has just written, in a write that it has yet to announce.
WrittenFor(b) ==
    {p \in Range(local[b].batch) \ {b} : local[p].record \in disk.written \ 1..result.write}

\* No leader ever writes the records of two followers at once.
NoWriteForTwoFollowers == \A b \in Backends : Cardinality(WrittenFor(b)) < 2
=============================================================================
