---------------------- MODULE MCLocklessRepairedMirror ----------------------
EXTENDS LocklessRepaired, MCLockless, LWLockMirror

View == WordView
MirrorSpec ==
    /\ LocklessInit /\ MirrorInit(View)
    /\ [][MirrorNext(LocklessNext(RepairedStep), View') \/ (Reports /\ UNCHANGED slots)]_<<mirrorVars, slots>>
=============================================================================
