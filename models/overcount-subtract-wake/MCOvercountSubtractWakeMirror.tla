-------------------- MODULE MCOvercountSubtractWakeMirror -------------------
EXTENDS OvercountSubtractWake, MCLWLock, LWLockMirror

View == WaitListView
MirrorSpec ==
    /\ Init /\ MirrorInit(View)
    /\ [][MirrorNext(NextWith(SubtractWakeStep), View') \/ Reports]_mirrorVars
=============================================================================
