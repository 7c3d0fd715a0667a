------------------------- MODULE MCFairLimitNesting -------------------------
EXTENDS FairLimit, LWLockNesting

TwiceSpec == InitWith(Start) /\ [][NextWith(VariantCoarseStep) /\ Nested]_vars
=============================================================================
