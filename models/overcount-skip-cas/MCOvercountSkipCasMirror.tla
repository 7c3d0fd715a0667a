---------------------- MODULE MCOvercountSkipCasMirror ----------------------
EXTENDS OvercountSkipCas, MCLWLock, LWLockMirror

View == WaitListView
MirrorSpec ==
    /\ Init /\ MirrorInit(View)
    /\ [][MirrorNext(NextWith(SkipCasStep), View') \/ Reports]_mirrorVars
=============================================================================
