-------------------------------- MODULE MCWAL -------------------------------
(***************************************************************************)
(* Ways to make the WAL's models, and its variants', smaller.              *)
(***************************************************************************)
EXTENDS WALProperties

\* For SYMMETRY: states that differ only by the backends' names count as one.
Renamings == Permutations(Backends)

\* A VIEW.  A crash changes only the outcome and nothing follows it, so that is all that is new.
UpToCrash == IF outcome.crashed THEN <<outcome>> ELSE vars

\* For counterexamples, in place of Records and Finished, which allow more than a server may do:
\* each XLogFlush is the commit of a new record, and no insertion is ever in flight.
NewRecords == (inserted + 1)..LogSize
AllInserted(upto) == {inserted}
=============================================================================
