----------------------------- MODULE MCWALGroup -----------------------------
EXTENDS WALGroupProperties, MCWAL

\* UpToCrash, with the list.
GroupUpToCrash == IF outcome.crashed THEN <<outcome>> ELSE allVars
=============================================================================
