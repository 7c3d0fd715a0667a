---------------------- MODULE MCOvercountSkipCasMirror ----------------------
EXTENDS OvercountSkipCas, MCLWLock, LWLockMirror

MirrorSpec ==
    /\ Init /\ MirrorInit(WaitListView)
    /\ [][MirrorNext(NextWith(SkipCasStep), WaitListView') \/ Reports]_mirrorVars
=============================================================================
