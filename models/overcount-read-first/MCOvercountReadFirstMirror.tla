--------------------- MODULE MCOvercountReadFirstMirror ---------------------
EXTENDS OvercountReadFirst, MCLWLock, LWLockMirror

MirrorSpec ==
    /\ Init /\ MirrorInit(WaitListView)
    /\ [][MirrorNext(NextWith(ReadFirstStep), WaitListView') \/ Reports]_mirrorVars
=============================================================================
