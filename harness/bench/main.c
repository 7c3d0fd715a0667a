/*
 *   bench BACKENDS READ_PERCENT MILLISECONDS
 *
 * prints how many acquires there were, the nanoseconds that the backends ran in all, their atomic
 * updates, and a writer's longest wait. The last two need COUNTING, which slows the rest.
 */
#include "bench.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

unsigned long bench_updates;

static struct board {
    _Atomic int ready, stop;
    _Alignas(128) _Atomic unsigned long acquires, nanoseconds, updates, longest_wait, writes;
    _Alignas(128) volatile unsigned long guarded;
} *board;

static void *shared_memory(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED) {
        perror("mmap");
        exit(1);
    }
    return memory;
}

static unsigned long now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (unsigned long)time.tv_sec * 1000000000 + (unsigned long)time.tv_nsec;
}

static void backend(int me, int backends, unsigned read_percent)
{
    unsigned long acquires = 0, writes = 0, longest = 0;
    uint32_t random = (uint32_t)me + 1;

    bench_attach(me);
    for (board->ready++; board->ready < backends;)
        usleep(100);

    unsigned long started = now();
    do {
        random = random * 1664525 + 1013904223;
        bool shared = ((uint64_t)random * 100 >> 32) < read_percent;
        unsigned long asked = COUNTING && !shared ? now() : 0;

        bench_acquire(shared);
        unsigned long waited = asked ? now() - asked : 0, value = board->guarded;
        if (!shared)
            board->guarded = value + 1;
        bench_release(shared);
        longest = waited > longest ? waited : longest;
        writes += !shared;
        acquires++;
    } while (!atomic_load_explicit(&board->stop, memory_order_relaxed));

    board->nanoseconds += now() - started;
    board->acquires += acquires;
    board->writes += writes;
    board->updates += bench_updates;
    for (unsigned long seen = 0; seen < longest;)
        atomic_compare_exchange_strong(&board->longest_wait, &seen, longest);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    int backends = atoi(argv[1]), status, failed = 0;

    board = shared_memory(sizeof *board);
    bench_initialize(shared_memory(bench_bytes(backends)), backends);
    for (int me = 0; me < backends; me++) {
        pid_t child = fork();

        if (child < 0) {
            perror("fork");
            return 1;
        }
        if (child == 0) {
            backend(me, backends, (unsigned)atoi(argv[2]));
            return 0;
        }
    }
    while (board->ready < backends)
        usleep(100);
    usleep(1000 * (unsigned)atoi(argv[3]));
    board->stop = true;
    while (wait(&status) > 0)
        failed |= status;
    if (failed || board->guarded != board->writes) {
        fputs(failed ? "a backend crashed\n" : "a write under the lock was lost\n", stderr);
        return 1;
    }
    printf("%lu %lu %lu %lu\n", board->acquires, board->nanoseconds, board->updates,
           board->longest_wait);
    return 0;
}
