/* What comes after sinvaladt.c: its own sizes, for a scenario that has to get to their ends. */
#ifdef REAL_SIZE
const long long subject_ring = MAXNUMMESSAGES, subject_wraparound = MSGNUMWRAPAROUND;
#endif

/* Four billion calls would take too long, so a scenario may skip to where the ids wrap round. */
bool subject_skip_to_transaction_id(LocalTransactionId next)
{
/* GenMC's copies of the file each have it under another name. */
#if defined(TREE_HAS_nextLocalTransactionId) && !defined(MESSAGES_ARE_WORDS)
    nextLocalTransactionId = next;
    return true;
#else
    (void)next;
    return false;
#endif
}
