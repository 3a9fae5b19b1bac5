/* A pool that does all its work in the calling thread, and goes wrong on request. */
#ifndef WORKLOADS_TESTS_FAULTY_POOL_H
#define WORKLOADS_TESTS_FAULTY_POOL_H

#include "workload.h"

/* Tasks, second halves of joins and items of loops are numbered from 1 as the pools meet them. Each
 * field names the one to mistreat, or is 0. */
typedef struct faults {
    unsigned lose, repeat;
    unsigned repeat_at_destroy; /* a task */
    unsigned refuse_every;      /* every so many submissions get `refusal` */
    pb_status refusal;
} faults;

pool_factory faulty_pool(faults plan);

/* How many the pools have met since faulty_pool was called. */
unsigned faulty_pool_met(void);

#endif
