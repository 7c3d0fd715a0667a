--------------------------- MODULE MCLWLockMirror ---------------------------
EXTENDS MCLWLock, LWLockMirror

MirrorSpec ==
    /\ Init /\ MirrorInit(WaitListView)
    /\ [][MirrorNext(NextWith(Step), WaitListView') \/ Reports]_mirrorVars
=============================================================================
