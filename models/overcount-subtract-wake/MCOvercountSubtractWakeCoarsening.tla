----------------- MODULE MCOvercountSubtractWakeCoarsening ------------------
EXTENDS LWLockCoarsening, OvercountSubtractWake, MCLWLock

RememberingSpec == RememberingInit /\ [][NextWith(SubtractWakeStep) /\ Remember]_allVars

Coarse == INSTANCE OvercountSubtractWake WITH
    word <- CoarseWord, queue <- CoarseQueue, waiting <- CoarseWaiting,
    sem <- CoarseSem, local <- CoarseLocal

\* Every step of the fine model is a step of the coarse one, or leaves that as it was.
RefinesCoarse == Coarse!SubtractWakeCoarseSpec
=============================================================================
