/*
 * engine_allocate. A piece lies between two margins, and those between pages that cannot be
 * touched. In a directed run, which sees no plain access, a write to a margin is found at the end
 * of its step, and a read of one only gets garbage.
 */
#include "stepper.h"

#include <string.h>
#include <sys/mman.h>

/* No page is larger. */
#define FENCE_BYTES ((size_t)64 * 1024)
#define MARGIN_BYTES 128
/* As a bool this is true, and as a number or a pointer it is far out of range. */
#define GARBAGE 0x01
#define MARGIN_GARBAGE 0xa5

region regions[MOST_REGIONS] = {{shared_start, shared_end}};
int region_count = 1;
bool regions_are_fixed;

static char *margin_end[MOST_REGIONS];

static size_t rounded_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

void *engine_allocate(size_t size, size_t alignment)
{
    ORACLE(Unsupported, !regions_are_fixed, "shared memory is allocated after the setup");
    ORACLE(Unsupported, region_count < MOST_REGIONS && size <= INT32_MAX && alignment <= 4096,
           "the harness has too little shared memory");

    size_t padded = rounded_up(size, alignment);
    size_t open = rounded_up(MARGIN_BYTES + padded, FENCE_BYTES);
    char *area = mmap(NULL, open + 2 * FENCE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (area == MAP_FAILED || mprotect(area + FENCE_BYTES, open, PROT_READ | PROT_WRITE))
        report_end("memory");

    char *start = area + FENCE_BYTES + open - padded;

    memset(area + FENCE_BYTES, MARGIN_GARBAGE, open);
    margin_end[region_count] = start + padded;
    regions[region_count++] = (region){start, start + size};
    return memset(start, GARBAGE, size);
}

static bool untouched(const char *from, const char *to)
{
    return from == to ||
           (*from == (char)MARGIN_GARBAGE && !memcmp(from, from + 1, (size_t)(to - from - 1)));
}

void heap_check(void)
{
    for (int i = 1; i < region_count; i++)
        if (!untouched(regions[i].start - MARGIN_BYTES, regions[i].start) ||
            !untouched(regions[i].end, margin_end[i]))
            stepper_fail("NoCrash", "the code writes outside the shared memory that it asked for",
                         &nowhere);
}

bool heap_is_shared(const char *address, size_t size)
{
    for (int i = 0; i < region_count; i++)
        if (address >= regions[i].start && address < regions[i].end)
            return size <= (size_t)(regions[i].end - address);
    return false;
}

bool heap_is_near(const char *address)
{
    for (int i = 1; i < region_count; i++)
        if (address >= regions[i].start - FENCE_BYTES && address < regions[i].end + FENCE_BYTES)
            return true;
    return false;
}
