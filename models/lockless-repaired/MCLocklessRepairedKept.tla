----------------------- MODULE MCLocklessRepairedKept -----------------------
EXTENDS LocklessRepaired, MCKeptWaiter
=============================================================================
