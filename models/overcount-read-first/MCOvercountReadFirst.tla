------------------------ MODULE MCOvercountReadFirst ------------------------
EXTENDS OvercountReadFirst, MCLWLock
=============================================================================
