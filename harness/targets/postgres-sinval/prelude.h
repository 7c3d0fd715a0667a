/* What comes before sinvaladt.c. */
#ifndef PRELUDE_H
#define PRELUDE_H

#include "process.h"

#include "storage/sinval.h"

/* GenMC cannot copy a union, or a run of bytes. The file only copies messages, so they are words.
 */
#ifdef MESSAGES_ARE_WORDS
#define SharedInvalidationMessage uint64

static inline void *copy_messages(void *to, const void *from, size_t bytes)
{
    ORACLE(Unsupported, bytes % sizeof(uint64) == 0, "memcpy copies something other than messages");
    for (size_t i = 0; i < bytes / sizeof(uint64); i++)
        ((uint64 *)to)[i] = ((const uint64 *)from)[i];
    return to;
}
#define memcpy copy_messages
#endif

#include "storage/ipc.h"
#include "storage/procsignal.h"
#include "storage/shmem.h"
#include "storage/sinvaladt.h"

#ifdef TREE_HAS_SharedInvalShmemCallbacks
#include "storage/subsystems.h"
#endif

/* Each slot that is set up slows every one of GenMC's executions. The stepper keeps them all. */
#ifdef MESSAGES_ARE_WORDS
#undef NUM_AUXILIARY_PROCS
#define NUM_AUXILIARY_PROCS 2
#endif

/* In a small scenario the runner has the file define each of its sizes as one of these. */
#define SHRUNK_MAXNUMMESSAGES LP_SINVAL_RING
#ifdef LP_SINVAL_WRAPAROUND
#define SHRUNK_MSGNUMWRAPAROUND LP_SINVAL_WRAPAROUND
#else
#define SHRUNK_MSGNUMWRAPAROUND (1024 * LP_SINVAL_RING)
#endif
#ifdef MODEL_BACKENDS
#define SHRUNK_CLEANUP_MIN MODEL_CLEANUP_MIN
#define SHRUNK_CLEANUP_QUANTUM MODEL_CLEANUP_QUANTUM
#define SHRUNK_SIG_THRESHOLD MODEL_SIG_THRESHOLD
#define SHRUNK_WRITE_QUANTUM MODEL_WRITE_QUANTUM
#else
#define SHRUNK_CLEANUP_MIN (LP_SINVAL_RING / 2)
#define SHRUNK_CLEANUP_QUANTUM Max(1, LP_SINVAL_RING / 16)
#define SHRUNK_SIG_THRESHOLD (LP_SINVAL_RING / 2)
#define SHRUNK_WRITE_QUANTUM Max(1, Min(2, LP_SINVAL_RING / 2))
#endif

#endif
