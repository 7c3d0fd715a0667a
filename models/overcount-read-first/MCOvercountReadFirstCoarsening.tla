------------------- MODULE MCOvercountReadFirstCoarsening -------------------
EXTENDS LWLockCoarsening, OvercountReadFirst, MCLWLock

RememberingSpec == RememberingInit /\ [][NextWith(ReadFirstStep) /\ Remember]_allVars

Coarse == INSTANCE OvercountReadFirst WITH
    word <- CoarseWord, queue <- CoarseQueue, waiting <- CoarseWaiting,
    sem <- CoarseSem, local <- CoarseLocal

\* Every step of the fine model is a step of the coarse one, or leaves that as it was.
RefinesCoarse == Coarse!ReadFirstCoarseSpec
=============================================================================
