--------------------------- MODULE MCFair2Nesting ---------------------------
EXTENDS Fair2, LWLockNesting

TwiceSpec == InitWith(Start) /\ [][NextWith(VariantCoarseStep) /\ Nested]_vars
=============================================================================
