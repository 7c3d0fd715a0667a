-------------------------- MODULE MCLocklessMirror --------------------------
EXTENDS MCLockless, LWLockMirror

View == WordView
MirrorSpec ==
    /\ LocklessInit /\ MirrorInit(View)
    /\ [][MirrorNext(LocklessNext(LocklessStep), View') \/ (Reports /\ UNCHANGED slots)]_<<mirrorVars, slots>>
=============================================================================
