/* A backend's slot, and how it sleeps. Every lock here shares this. */
#include "port.h"
#include <lockproof/lwlock.h>

#define NOBODY (-1)
#define FIELD(who, field) port_field(backends, who, field)

/* lwWaiting. */
enum { NOT_WAITING, WAITING, PENDING };

/* lwWaitMode is a lock mode, or this: to be woken, and not to retry. */
#define UNTIL_FREE (LP_SHARED + 1)

int lp_BackendInitialize(lp_backend *backend)
{
    port_store(&backend->lwWaiting, NOT_WAITING);
    return port_sem_init(&backend->sem);
}

void lp_BackendDestroy(lp_backend *backend)
{
    port_sem_destroy(&backend->sem);
}

/* Sleeps until a waker is done with us. Returns how many other posts that used up. */
static int PGSemaphoreLock_loop(lp_backend *self)
{
    int absorbed = -1;

    do {
        port_sem_wait(&self->sem);
        absorbed++;
    } while (port_load(&self->lwWaiting) != NOT_WAITING);
    return absorbed;
}

static void PGSemaphoreUnlock_absorbed(lp_backend *self, int absorbed)
{
    for (; absorbed > 0; absorbed--)
        port_sem_post(&self->sem);
}
