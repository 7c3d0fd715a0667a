/*
 * The lockless queue's v6. BROKEN in its variable calls: LWLockWaitForVar can call a held lock free
 * or miss an update, and LWLockUpdateVar can wake a waiter that a releaser wakes too.
 */
#include "release.h"
