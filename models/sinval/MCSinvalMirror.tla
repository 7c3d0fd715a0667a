--------------------------- MODULE MCSinvalMirror ---------------------------
EXTENDS SinvalMirror

MirrorSpec == Init /\ MirrorInit(View) /\ [][MirrorNext(Step)]_mirrorVars
=============================================================================
