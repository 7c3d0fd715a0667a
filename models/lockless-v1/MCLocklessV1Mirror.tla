------------------------- MODULE MCLocklessV1Mirror -------------------------
EXTENDS LocklessV1, MCLockless, LWLockMirror

MirrorSpec ==
    /\ LocklessInit /\ MirrorInit(WordView)
    /\ [][MirrorNext(LocklessNext(V1Step), WordView') \/ (Reports /\ UNCHANGED slots)]_<<mirrorVars, slots>>
=============================================================================
