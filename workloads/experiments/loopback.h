/* A real network request that needs no pool: a server thread of our own on 127.0.0.1, which sends
 * back each byte that it gets, and one connection to it. */
#ifndef WORKLOADS_EXPERIMENTS_LOOPBACK_H
#define WORKLOADS_EXPERIMENTS_LOOPBACK_H

#include <pthread.h>
#include <stdbool.h>

typedef struct loopback {
    int client; /* write a request here, and read its answer */
    int served;
    pthread_t server;
    bool running;
} loopback;

/* On failure, false with the cause in errno. */
bool loopback_start(loopback *self);

/* Also for a zeroed one, and after a failure. */
void loopback_stop(loopback *self);

#endif
