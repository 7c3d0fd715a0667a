---------------------- MODULE MCOvercountSubtractMirror ---------------------
EXTENDS OvercountSubtract, MCLWLock, LWLockMirror

View == WaitListView
MirrorSpec ==
    /\ Init /\ MirrorInit(View)
    /\ [][MirrorNext(NextWith(SubtractStep), View') \/ Reports]_mirrorVars
=============================================================================
