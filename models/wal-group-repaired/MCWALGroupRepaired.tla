------------------------- MODULE MCWALGroupRepaired -------------------------
EXTENDS WALGroupRepaired, MCWALGroup
=============================================================================
