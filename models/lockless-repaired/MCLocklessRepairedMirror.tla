---------------------- MODULE MCLocklessRepairedMirror ----------------------
EXTENDS LocklessRepaired, MCLockless, LWLockMirror

MirrorSpec ==
    /\ LocklessInit /\ MirrorInit(WordView)
    /\ [][MirrorNext(LocklessNext(RepairedStep), WordView') \/ (Reports /\ UNCHANGED slots)]_<<mirrorVars, slots>>
=============================================================================
