-------------------------- MODULE MCFairLimitMirror -------------------------
EXTENDS MCFairLimit, LWLockMirror

MirrorSpec ==
    /\ InitWith(Start) /\ MirrorInit(WaitListView)
    /\ [][MirrorNext(NextWith(VariantStep), WaitListView') \/ Reports]_mirrorVars
=============================================================================
