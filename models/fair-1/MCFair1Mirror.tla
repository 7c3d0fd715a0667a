---------------------------- MODULE MCFair1Mirror ---------------------------
EXTENDS MCFair1, LWLockMirror

MirrorSpec ==
    /\ InitWith(Start) /\ MirrorInit(WaitListView)
    /\ [][MirrorNext(NextWith(VariantStep), WaitListView') \/ Reports]_mirrorVars
=============================================================================
