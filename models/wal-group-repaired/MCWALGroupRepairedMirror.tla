---------------------- MODULE MCWALGroupRepairedMirror ----------------------
EXTENDS WALGroupRepaired, WALGroupMirror

MirrorSpec == GroupInit /\ MirrorInit(View) /\ [][MirrorNext(RepairedStep)]_<<mirrorVars, listVars>>
=============================================================================
