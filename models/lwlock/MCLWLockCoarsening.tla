------------------------- MODULE MCLWLockCoarsening -------------------------
EXTENDS LWLockCoarsening, MCLWLock

RememberingSpec == RememberingInit /\ [][NextWith(Step) /\ Remember]_allVars

Coarse == INSTANCE LWLockCoarse WITH
    word <- CoarseWord, queue <- CoarseQueue, waiting <- CoarseWaiting,
    sem <- CoarseSem, local <- CoarseLocal

\* Every step of the fine model is a step of the coarse one, or leaves that as it was.
RefinesCoarse == Coarse!CoarseSpec
=============================================================================
