/* The queue under test. c_ref_subject.c has its storage, and the locks under it. */
#ifndef SUBJECT_H
#define SUBJECT_H

#include "engine.h"
#include <lockproof/sinval.h>

_Static_assert(LP_SINVAL_SLOTS == BACKENDS, "a scenario gives each backend a slot");

extern lp_sinval queue;

/* The abstract lock has no use for an array of lp_backend. */
#define NO_BACKENDS ((lp_backend *)0)

#endif
