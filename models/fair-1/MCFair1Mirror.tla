---------------------------- MODULE MCFair1Mirror ---------------------------
EXTENDS MCFair1, LWLockMirror

View == WaitListView
MirrorSpec ==
    /\ InitWith(Start) /\ MirrorInit(View)
    /\ [][MirrorNext(NextWith(VariantStep), View') \/ Reports]_mirrorVars
=============================================================================
