/* The storage of a c_ref queue, and the lock under it. */
#include "subject.h"

#include "abstract_lock.h"

lp_sinval queue;
