--------------------------- MODULE MCLWLockMirror ---------------------------
EXTENDS MCLWLock, LWLockMirror

View == WaitListView
MirrorSpec ==
    /\ Init /\ MirrorInit(View)
    /\ [][MirrorNext(NextWith(Step), View') \/ Reports]_mirrorVars
=============================================================================
