#ifndef WORKLOADS_KIT_SEMAPHORES_H
#define WORKLOADS_KIT_SEMAPHORES_H

#include <errno.h>
#include <semaphore.h>

/* sem_wait, through any signals. */
static inline void semaphore_take(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0 && errno == EINTR)
        continue;
}

#endif
