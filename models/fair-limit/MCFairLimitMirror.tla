-------------------------- MODULE MCFairLimitMirror -------------------------
EXTENDS MCFairLimit, LWLockMirror

View == WaitListView
MirrorSpec ==
    /\ InitWith(Start) /\ MirrorInit(View)
    /\ [][MirrorNext(NextWith(VariantStep), View') \/ Reports]_mirrorVars
=============================================================================
