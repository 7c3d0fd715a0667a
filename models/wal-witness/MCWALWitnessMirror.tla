------------------------- MODULE MCWALWitnessMirror -------------------------
EXTENDS MCWALGroupRepairedMirror
=============================================================================
