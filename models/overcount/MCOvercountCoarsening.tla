----------------------- MODULE MCOvercountCoarsening ------------------------
EXTENDS LWLockCoarsening, Overcount, MCLWLock

RememberingSpec == RememberingInit /\ [][NextWith(OvercountStep) /\ Remember]_allVars

Coarse == INSTANCE Overcount WITH
    word <- CoarseWord, queue <- CoarseQueue, waiting <- CoarseWaiting,
    sem <- CoarseSem, local <- CoarseLocal

\* Every step of the fine model is a step of the coarse one, or leaves that as it was.
RefinesCoarse == Coarse!OvercountCoarseSpec
=============================================================================
