----------------------- MODULE MCFairHandoffStarvation ----------------------
EXTENDS FairHandoff, LWLockStarvation

CoarseRoleSpec ==
    /\ InitWith(Start) /\ [][NextWith(VariantCoarseStep) /\ KeepsRole]_vars
    /\ \A b \in Backends : WF_vars(VariantCoarseStep(b))
FineRoleSpec ==
    /\ InitWith(Start) /\ [][NextWith(VariantStep) /\ KeepsRole]_vars
    /\ \A b \in Backends : WF_vars(VariantStep(b))
=============================================================================
