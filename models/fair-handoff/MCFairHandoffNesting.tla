------------------------ MODULE MCFairHandoffNesting ------------------------
EXTENDS FairHandoff, LWLockNesting

TwiceSpec == InitWith(Start) /\ [][NextWith(VariantCoarseStep) /\ Nested]_vars
=============================================================================
