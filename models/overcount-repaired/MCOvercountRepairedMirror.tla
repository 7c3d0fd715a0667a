---------------------- MODULE MCOvercountRepairedMirror ---------------------
EXTENDS OvercountRepaired, MCLWLock, LWLockMirror

View == WaitListView
MirrorSpec ==
    /\ Init /\ MirrorInit(View)
    /\ [][MirrorNext(NextWith(RepairedStep), View') \/ Reports]_mirrorVars
=============================================================================
