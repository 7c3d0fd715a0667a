------------------- MODULE MCOvercountRepairedCoarsening --------------------
EXTENDS LWLockCoarsening, OvercountRepaired, MCLWLock

RememberingSpec == RememberingInit /\ [][NextWith(RepairedStep) /\ Remember]_allVars

Coarse == INSTANCE OvercountRepaired WITH
    word <- CoarseWord, queue <- CoarseQueue, waiting <- CoarseWaiting,
    sem <- CoarseSem, local <- CoarseLocal

\* Every step of the fine model is a step of the coarse one, or leaves that as it was.
RefinesCoarse == Coarse!RepairedCoarseSpec
=============================================================================
