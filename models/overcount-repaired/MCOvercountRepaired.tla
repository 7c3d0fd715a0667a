------------------------ MODULE MCOvercountRepaired -------------------------
EXTENDS OvercountRepaired, MCLWLock
=============================================================================
