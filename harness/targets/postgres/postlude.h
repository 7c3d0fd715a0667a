/* What comes after lwlock.c: its own limits, for a scenario that has to get to them. */
#ifndef POSTLUDE_H
#define POSTLUDE_H

#ifdef MAX_BACKENDS
const long long subject_max_backends = MAX_BACKENDS;
#else
const long long subject_max_backends = (1 << 18) - 1;
#endif

#ifdef MAX_SIMUL_LWLOCKS
const int subject_max_held = MAX_SIMUL_LWLOCKS;
#else
const int subject_max_held = 200;
#endif

#ifdef MAX_USER_DEFINED_TRANCHES
const int subject_max_tranches = MAX_USER_DEFINED_TRANCHES;
#else
const int subject_max_tranches = 256;
#endif

#endif
