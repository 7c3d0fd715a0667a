---------------------------- MODULE MCLocklessV1 ----------------------------
EXTENDS LocklessV1, MCLockless

Coarse == INSTANCE LocklessV1 WITH
    local <- V1CoarseLocal, sem <- CoarseSem, link <- Wiped(link), waitMode <- Wiped(waitMode)

\* Every step of the fine model is a step of the coarse one, or leaves that as it was.
RefinesCoarse == Coarse!V1CoarseSpec

PromptSpec == LocklessInit /\ [][LocklessNext(V1CoarseStep) /\ Prompt]_locklessVars
=============================================================================
