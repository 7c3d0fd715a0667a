---------------------------- MODULE MCFair2Mirror ---------------------------
EXTENDS MCFair2, LWLockMirror

MirrorSpec ==
    /\ InitWith(Start) /\ MirrorInit(WaitListView)
    /\ [][MirrorNext(NextWith(VariantStep), WaitListView') \/ Reports]_mirrorVars
=============================================================================
