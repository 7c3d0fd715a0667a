---------------------------- MODULE MCLocklessV6 ----------------------------
EXTENDS MCLockless

Coarse == INSTANCE LocklessCoarse WITH
    local <- CoarseLocal, sem <- CoarseSem, link <- Wiped(link), waitMode <- Wiped(waitMode)

\* Every step of the fine model is a step of the coarse one, or leaves that as it was.
RefinesCoarse == Coarse!LocklessCoarseSpec

PromptSpec == LocklessInit /\ [][LocklessNext(LocklessCoarseStep) /\ Prompt]_locklessVars

\* For exclusion alone, which has to hold even where the faults leave everyone stuck.
HangingSpec == LocklessInit /\ [][LocklessNext(LocklessStep) \/ UNCHANGED locklessVars]_locklessVars
=============================================================================
