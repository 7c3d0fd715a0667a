/* A backend's semaphore. The checkers put port/checked/lockproof/semaphore.h in this one's place.
 */
#ifndef LOCKPROOF_SEMAPHORE_H
#define LOCKPROOF_SEMAPHORE_H

#include <semaphore.h>

typedef sem_t lp_semaphore;

#endif
