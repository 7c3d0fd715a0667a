---------------------- MODULE MCSinvalBroadcastMirror -----------------------
EXTENDS SinvalBroadcast, SinvalMirror

MirrorSpec == Init /\ MirrorInit(View) /\ [][MirrorNext(BroadcastStep)]_mirrorVars
=============================================================================
