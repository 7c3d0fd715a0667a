---------------------- MODULE MCOvercountSubtractMirror ---------------------
EXTENDS OvercountSubtract, MCLWLock, LWLockMirror

MirrorSpec ==
    /\ Init /\ MirrorInit(WaitListView)
    /\ [][MirrorNext(NextWith(SubtractStep), WaitListView') \/ Reports]_mirrorVars
=============================================================================
