------------------------ MODULE MCWALFlushLockMirror ------------------------
EXTENDS WALFlushLock, WALMirror

View == LogView
Record == RecordOr("")
MirrorSpec ==
    /\ Init /\ MirrorInit(View)
    /\ [][RunWith(FlushLockStep) /\ AsTheC /\ Record /\ visible' = View']_mirrorVars
=============================================================================
