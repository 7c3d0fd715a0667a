/* A lock under `lockproof bench`. Each backend is a process, and all map the lock at one address.
 */
#include <stdbool.h>
#include <stddef.h>

size_t bench_bytes(int backends);
void bench_initialize(void *memory, int backends);
void bench_attach(int me);
void bench_acquire(bool shared);
void bench_release(bool shared);

/* With COUNTING, this process's atomic read-modify-writes on the lock, failed swaps included. */
extern unsigned long bench_updates;
