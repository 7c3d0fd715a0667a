------------------------ MODULE MCFairLimitStarvation -----------------------
EXTENDS FairLimit, LWLockStarvation

CoarseRoleSpec ==
    /\ InitWith(Start) /\ [][NextWith(VariantCoarseStep) /\ KeepsRole]_vars
    /\ \A b \in Backends : WF_vars(VariantCoarseStep(b))
=============================================================================
