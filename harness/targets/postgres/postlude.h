/* What comes after lwlock.c: its own limit, for a scenario that has to get to it. */
#ifdef MAX_BACKENDS
const long long subject_max_backends = MAX_BACKENDS;
#else
const long long subject_max_backends = (1 << 18) - 1;
#endif
