-------------------------- MODULE MCOvercountMirror -------------------------
EXTENDS Overcount, MCLWLock, LWLockMirror

View == WaitListView
MirrorSpec ==
    /\ Init /\ MirrorInit(View)
    /\ [][MirrorNext(NextWith(OvercountStep), View') \/ Reports]_mirrorVars
=============================================================================
