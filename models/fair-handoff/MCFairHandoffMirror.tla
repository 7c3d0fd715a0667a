------------------------- MODULE MCFairHandoffMirror ------------------------
EXTENDS MCFairHandoff, LWLockMirror

MirrorSpec ==
    /\ InitWith(Start) /\ MirrorInit(WaitListView)
    /\ [][MirrorNext(NextWith(VariantStep), WaitListView') \/ Reports]_mirrorVars
=============================================================================
