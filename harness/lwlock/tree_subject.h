/* What a PostgreSQL tree has beyond subject.h, and c_ref has not. For the stepper alone. */
#ifndef TREE_SUBJECT_H
#define TREE_SUBJECT_H

#include "subject.h"

extern const long long subject_max_backends;

/* As subject_acquire, with LWLockAcquire's result. */
bool subject_acquire_at_once(int me, int lock, subject_mode mode);

void subject_release_all(int me);
bool subject_holds_in_mode(int lock, subject_mode mode);
bool subject_holds_any(int first_lock, int count);

#endif
