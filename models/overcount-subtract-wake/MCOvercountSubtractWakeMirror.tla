-------------------- MODULE MCOvercountSubtractWakeMirror -------------------
EXTENDS OvercountSubtractWake, MCLWLock, LWLockMirror

MirrorSpec ==
    /\ Init /\ MirrorInit(WaitListView)
    /\ [][MirrorNext(NextWith(SubtractWakeStep), WaitListView') \/ Reports]_mirrorVars
=============================================================================
