-------------------------- MODULE MCFair2Starvation -------------------------
EXTENDS Fair2, LWLockStarvation

CoarseRoleSpec ==
    /\ InitWith(Start) /\ [][NextWith(VariantCoarseStep) /\ KeepsRole]_vars
    /\ \A b \in Backends : WF_vars(VariantCoarseStep(b))
=============================================================================
