---------------------- MODULE MCOvercountSubtractWake -----------------------
EXTENDS OvercountSubtractWake, MCLWLock
=============================================================================
