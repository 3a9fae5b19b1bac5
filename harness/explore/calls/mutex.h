/* Mutexes and spinlocks, of pthreads and of C11. */
#ifndef HARNESS_EXPLORE_CALLS_MUTEX_H
#define HARNESS_EXPLORE_CALLS_MUTEX_H

#include "explore/calls/object.h"
#include "explore/calls/wait.h"

/* Each returns 0 or an errno value. */
int mutex_lock(sync_object *mutex, time_limit limit);
int mutex_unlock(sync_object *mutex);

#endif
