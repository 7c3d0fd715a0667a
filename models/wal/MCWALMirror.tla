---------------------------- MODULE MCWALMirror -----------------------------
EXTENDS WAL, WALMirror

View == LogView
Record == RecordOr("")
MirrorSpec ==
    /\ Init /\ MirrorInit(View)
    /\ [][RunWith(Step) /\ AsTheC /\ Record /\ visible' = View']_mirrorVars
=============================================================================
