---------------------------- MODULE MCLocklessAba ---------------------------
EXTENDS LocklessAba, MCLockless

AbaSpec == AbaInit /\ [][LocklessNext(LocklessStep) /\ Watch]_abaVars
AbaCoarseSpec == AbaInit /\ [][LocklessNext(LocklessCoarseStep) /\ Watch]_abaVars
=============================================================================
