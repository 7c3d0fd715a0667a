------------------------- MODULE MCLocklessV1Mirror -------------------------
EXTENDS LocklessV1, MCLockless, LWLockMirror

View == WordView
MirrorSpec ==
    /\ LocklessInit /\ MirrorInit(View)
    /\ [][MirrorNext(LocklessNext(V1Step), View') \/ (Reports /\ UNCHANGED slots)]_<<mirrorVars, slots>>
=============================================================================
