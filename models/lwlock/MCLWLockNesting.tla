--------------------------- MODULE MCLWLockNesting --------------------------
EXTENDS LWLockNesting

TwiceSpec == InitWith(FreeWord) /\ [][NextWith(CoarseStep) /\ Nested]_vars
=============================================================================
