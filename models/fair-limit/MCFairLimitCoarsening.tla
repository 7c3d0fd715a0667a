------------------------ MODULE MCFairLimitCoarsening -----------------------
EXTENDS LWLockCoarsening, FairLimit, MCLWLock

RememberingSpec == InitWith(Start) /\ unedited = <<>> /\ [][NextWith(VariantStep) /\ Remember]_allVars

\* In both models, a reader that is counting itself keeps the count that it read.
CountingLocal == TLCEval([b \in Backends |->
    IF local[b].pc = "LWLockAttemptLock: write count" THEN local[b] ELSE CoarseLocal[b]])

Coarse == INSTANCE FairLimit WITH
    word <- CoarseWord, queue <- CoarseQueue, waiting <- CoarseWaiting,
    sem <- CoarseSem, local <- CountingLocal

\* Every step of the fine model is a step of the coarse one, or leaves that as it was.
RefinesCoarse == Coarse!VariantCoarseSpec
=============================================================================
