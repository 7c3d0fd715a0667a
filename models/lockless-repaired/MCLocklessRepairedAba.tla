------------------------ MODULE MCLocklessRepairedAba -----------------------
EXTENDS LocklessAba, LocklessRepaired, MCLockless

AbaSpec == AbaInit /\ [][LocklessNext(RepairedStep) /\ Watch]_abaVars
AbaCoarseSpec == AbaInit /\ [][LocklessNext(RepairedCoarseStep) /\ Watch]_abaVars
=============================================================================
