-------------------------- MODULE MCWALGroupMirror --------------------------
EXTENDS WALGroup, WALGroupMirror

MirrorSpec == GroupInit /\ MirrorInit(View) /\ [][MirrorNext(GroupStep)]_<<mirrorVars, listVars>>
=============================================================================
