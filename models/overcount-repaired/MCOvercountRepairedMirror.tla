---------------------- MODULE MCOvercountRepairedMirror ---------------------
EXTENDS OvercountRepaired, MCLWLock, LWLockMirror

MirrorSpec ==
    /\ Init /\ MirrorInit(WaitListView)
    /\ [][MirrorNext(NextWith(RepairedStep), WaitListView') \/ Reports]_mirrorVars
=============================================================================
