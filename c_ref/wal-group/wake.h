/*
 * How a leader wakes its batch, which XLogWrite does once it has written for them all.
 *
 * A variant includes group.h and defines the function declared here.
 */
#include "../wal/log.h"

#define MEMBER(who, field) port_field(members, who, field)

/* Clears a member's writeWAL, after which it may leave and join again. Returns its link. */
static uint32_t XLogWrite_dismiss(lp_wal_member *members, uint32_t who);

static void XLogWrite_wake(uint32_t batch, lp_wal_member *members, lp_backend *backends, int me)
{
    if (batch == NO_MEMBER)
        return;
    do {
        uint32_t who = batch;

        batch = XLogWrite_dismiss(members, who);
        if (who != (uint32_t)me)
            port_sem_post(&port_field(backends, who, sem));
    } while (batch != NO_MEMBER);
}
