------------------------- MODULE MCLocklessRepaired -------------------------
EXTENDS LocklessRepaired, MCLockless

Coarse == INSTANCE LocklessRepaired WITH
    local <- CoarseLocal, sem <- CoarseSem, link <- Wiped(link), waitMode <- Wiped(waitMode)

\* Every step of the fine model is a step of the coarse one, or leaves that as it was.
RefinesCoarse == Coarse!RepairedCoarseSpec

PromptSpec == LocklessInit /\ [][LocklessNext(RepairedCoarseStep) /\ Prompt]_locklessVars
=============================================================================
