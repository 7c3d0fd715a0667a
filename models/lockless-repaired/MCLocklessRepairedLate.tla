----------------------- MODULE MCLocklessRepairedLate -----------------------
EXTENDS MCLocklessRepairedAba, MCLateReleaser
=============================================================================
