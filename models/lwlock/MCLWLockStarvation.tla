------------------------- MODULE MCLWLockStarvation -------------------------
EXTENDS LWLockStarvation

CoarseRoleSpec ==
    /\ InitWith(FreeWord) /\ [][NextWith(CoarseStep) /\ KeepsRole]_vars
    /\ \A b \in Backends : WF_vars(CoarseStep(b))
ShutOutSpec == CoarseRoleSpec /\ ShutOut
=============================================================================
