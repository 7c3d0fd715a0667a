--------------------- MODULE MCOvercountReadFirstMirror ---------------------
EXTENDS OvercountReadFirst, MCLWLock, LWLockMirror

View == WaitListView
MirrorSpec ==
    /\ Init /\ MirrorInit(View)
    /\ [][MirrorNext(NextWith(ReadFirstStep), View') \/ Reports]_mirrorVars
=============================================================================
