/*
 * Stands in for shmem.c, in the one file of glue that includes this. A piece has just the size that
 * was asked for, and holds garbage until it is written: see engine_allocate. Pieces are made in
 * scenario_setup, so no lock is taken. It cannot show that the server's total is too small.
 */
#ifndef HARNESS_SHMEM_H
#define HARNESS_SHMEM_H

#include "storage/shmem.h"

static struct named_piece {
    const char *name;
    Size size;
    void *start;
} named_pieces[8];

Size add_size(Size one, Size other)
{
    ORACLE(NoCrash, one <= SIZE_MAX - other, "a size of shared memory overflows");
    return one + other;
}

Size mul_size(Size one, Size other)
{
    ORACLE(NoCrash, !other || one <= SIZE_MAX / other, "a size of shared memory overflows");
    return one * other;
}

void *ShmemAlloc(Size size)
{
    return engine_allocate(size, PG_CACHE_LINE_SIZE);
}

/* The index keeps only the start of a long name. GenMC cannot follow strncmp. */
static bool same_piece_name(const char *one, const char *other)
{
    for (int i = 0; one != other && i < 47 && (one[i] || other[i]); i++)
        if (one[i] != other[i])
            return false;
    return true;
}

/* Its entry in the index, or the free one that it would get. */
static struct named_piece *piece_named(const char *name)
{
    struct named_piece *piece = named_pieces;

    ORACLE(NoCrash, name, "a piece of shared memory has no name");
    while (piece->name && !same_piece_name(piece->name, name)) {
        piece++;
        ORACLE(Unsupported, piece < named_pieces + lengthof(named_pieces),
               "the harness has too few pieces of shared memory");
    }
    return piece;
}

static void *claim_piece(struct named_piece *piece, const char *name, Size size, Size alignment)
{
    if (!piece->name) {
        piece->name = name;
        piece->size = size;
        piece->start = engine_allocate(size, Max(alignment, PG_CACHE_LINE_SIZE));
    }
    ORACLE(NoCrash, piece->size == size, "a piece of shared memory is asked for in two sizes");
    return piece->start;
}

void *ShmemInitStruct(const char *name, Size size, bool *found)
{
    struct named_piece *piece = piece_named(name);

    *found = piece->name != NULL;
    return claim_piece(piece, name, size, 0);
}

#ifdef ShmemRequestStruct
/*
 * The real call leaves *ptr unset until every request is in. So does this, until the glue calls
 * grant_shmem_requests, which it does between a request_fn and the init_fn or attach_fn.
 */
static struct {
    struct named_piece *piece;
    void **pointer;
} shmem_requests[lengthof(named_pieces)];
static int shmem_request_count;

void ShmemRequestStructWithOpts(const ShmemStructOpts *options)
{
    struct named_piece *piece = piece_named(options->name);
    bool any_size = piece->name && options->size == SHMEM_ATTACH_UNKNOWN_SIZE;

    ORACLE(NoCrash, any_size || options->size > 0, "a request for shared memory has no size");
    ORACLE(NoCrash, !(options->alignment & (options->alignment - 1)),
           "an alignment of shared memory is not a power of two");
    for (int i = 0; i < shmem_request_count; i++)
        ORACLE(NoCrash, shmem_requests[i].piece != piece, "shared memory is requested twice");
    claim_piece(piece, options->name, any_size ? piece->size : (Size)options->size,
                options->alignment);
    shmem_requests[shmem_request_count].piece = piece;
    shmem_requests[shmem_request_count++].pointer = options->ptr;
}

static inline void grant_shmem_requests(void)
{
    for (int i = 0; i < shmem_request_count; i++)
        if (shmem_requests[i].pointer)
            *shmem_requests[i].pointer = shmem_requests[i].piece->start;
    shmem_request_count = 0;
}

/* What the postmaster does with a file's callbacks, if `first`, or else a process that attaches. */
static inline void run_shmem_callbacks(const ShmemCallbacks *callbacks, bool first)
{
    if (callbacks->request_fn)
        callbacks->request_fn(callbacks->opaque_arg);
    grant_shmem_requests();
    if (first && callbacks->init_fn)
        callbacks->init_fn(callbacks->opaque_arg);
    if (!first && callbacks->attach_fn)
        callbacks->attach_fn(callbacks->opaque_arg);
}
#endif

#endif
