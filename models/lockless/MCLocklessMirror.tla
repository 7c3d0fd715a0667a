-------------------------- MODULE MCLocklessMirror --------------------------
EXTENDS MCLockless, LWLockMirror

MirrorSpec ==
    /\ LocklessInit /\ MirrorInit(WordView)
    /\ [][MirrorNext(LocklessNext(LocklessStep), WordView') \/ (Reports /\ UNCHANGED slots)]_<<mirrorVars, slots>>
=============================================================================
