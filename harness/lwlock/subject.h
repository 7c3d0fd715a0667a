/*
 * The lock under test, through its public calls alone. c_ref_subject.c implements this for every
 * lock in c_ref, and ../targets/postgres/subject.c for a PostgreSQL tree. Locks go by number, and
 * each has one variable.
 */
#ifndef SUBJECT_H
#define SUBJECT_H

#include "engine.h"

#ifndef LOCKS
#define LOCKS 1
#endif

typedef enum subject_mode { MODE_EXCLUSIVE, MODE_SHARED } subject_mode;

void subject_init(void);
lp_semaphore *subject_semaphore(int backend);
const void *subject_lock(int lock); /* for what has to know the representation */

void subject_acquire(int me, int lock, subject_mode mode);
bool subject_conditional_acquire(int me, int lock, subject_mode mode);
bool subject_acquire_or_wait(int me, int lock, subject_mode mode);
void subject_release(int me, int lock, subject_mode mode);

uint64_t subject_read_var(int lock);
bool subject_wait_for_var(int me, int lock, uint64_t oldval, uint64_t *newval);
void subject_update_var(int me, int lock, uint64_t value);
void subject_release_clear_var(int me, int lock, uint64_t value);

#endif
