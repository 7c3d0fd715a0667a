/* What the stress tests share: backends as threads or as processes. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), _exit(1)))

/* Each backend gets its number. */
static void run_backends(const char *kind, int count, void *(*body)(void *number))
{
    pthread_t threads[count];
    int status, threaded = strcmp(kind, "threads") == 0;

    for (intptr_t b = 0; b < count; b++) {
        if (threaded) {
            CHECK(pthread_create(&threads[b], NULL, body, (void *)b) == 0);
        } else if (fork() == 0) {
            alarm(100);
            body((void *)b);
            _exit(0);
        }
    }
    for (int b = 0; b < count; b++)
        CHECK(threaded ? pthread_join(threads[b], NULL) == 0 : wait(&status) > 0 && status == 0);
}
