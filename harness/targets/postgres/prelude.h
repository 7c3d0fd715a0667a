/* What comes before lwlock.c. */
#ifndef PRELUDE_H
#define PRELUDE_H

#include "process.h"

#ifdef TREE_HAS_LWLockCallbacks
#include "storage/subsystems.h"
#endif

/* Before 16, the table of names is cleared by a memset of a length that GenMC cannot follow. */
#if defined(STARTS_SERVER) && PG_VERSION_NUM < 160000
void *server_fill(void *start, int byte, size_t size);
#define memset server_fill
#endif

#endif
