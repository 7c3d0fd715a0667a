--------------------------- MODULE MCFair1Nesting ---------------------------
EXTENDS Fair1, LWLockNesting

TwiceSpec == InitWith(Start) /\ [][NextWith(VariantCoarseStep) /\ Nested]_vars
=============================================================================
