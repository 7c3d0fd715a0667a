-------------------------- MODULE MCOvercountMirror -------------------------
EXTENDS Overcount, MCLWLock, LWLockMirror

MirrorSpec ==
    /\ Init /\ MirrorInit(WaitListView)
    /\ [][MirrorNext(NextWith(OvercountStep), WaitListView') \/ Reports]_mirrorVars
=============================================================================
