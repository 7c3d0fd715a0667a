---------------------------- MODULE MCFair2Mirror ---------------------------
EXTENDS MCFair2, LWLockMirror

View == WaitListView
MirrorSpec ==
    /\ InitWith(Start) /\ MirrorInit(View)
    /\ [][MirrorNext(NextWith(VariantStep), View') \/ Reports]_mirrorVars
=============================================================================
