/* What a PostgreSQL tree has beyond subject.h, and c_ref has not. */
#ifndef TREE_SUBJECT_H
#define TREE_SUBJECT_H

#include "subject.h"

/* From postlude.h. */
extern const long long subject_max_backends;
extern const int subject_max_held, subject_max_tranches;

void subject_initialize(int me, int lock, int tranche);

/* As subject_acquire, with LWLockAcquire's result. */
bool subject_acquire_at_once(int me, int lock, subject_mode mode);

/* Whether pg_stat_activity would show b as waiting at all, and as waiting for one of the locks. */
bool subject_shows_a_wait(int b);
bool subject_shows_lock_wait(int b);

/* The rest needs RARER_CALLS. The first two are for a tree that has LWLockDisown. */
void subject_disown(int me, int lock);
void subject_release_disowned(int me, int lock, subject_mode mode);

/* As error recovery does it. */
void subject_release_all(int me);

/* Asks every way whether the backend holds just the locks in `held`, and those in `shared` so. */
void subject_require_held(int me, unsigned held, unsigned shared);

#endif
