/* What comes after sinvaladt.c: its own sizes, for a scenario that has to get to their ends. */
#ifdef REAL_SIZE
const long long subject_ring = MAXNUMMESSAGES, subject_wraparound = MSGNUMWRAPAROUND;
#endif
