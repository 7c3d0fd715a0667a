----------------------- MODULE MCFairHandoffCoarsening ----------------------
EXTENDS LWLockCoarsening, FairHandoff, MCLWLock

RememberingSpec == InitWith(Start) /\ unedited = <<>> /\ [][NextWith(VariantStep) /\ Remember]_allVars

Coarse == INSTANCE FairHandoff WITH
    word <- CoarseWord, queue <- CoarseQueue, waiting <- CoarseWaiting,
    sem <- CoarseSem, local <- CoarseLocal

\* Every step of the fine model is a step of the coarse one, or leaves that as it was.
RefinesCoarse == Coarse!VariantCoarseSpec
=============================================================================
