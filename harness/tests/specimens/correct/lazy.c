/* Workers start when there is work for them, and retire after a millisecond without any. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define KEEP_ALIVE_NS 1000000L
#define NS_PER_SECOND 1000000000L

struct request {
    pb_task_fn handler;
    void *context;
    struct request *newer;
};

struct seat {
    struct service *service;
    pthread_t thread;
    bool taken;    /* its thread has not retired */
    bool joinable; /* its thread, retired or not, has not been joined */
};

struct service {
    pthread_mutex_t mutex; /* guards everything */
    pthread_cond_t arrival, quiet;
    struct request *oldest, *newest;
    unsigned queued, active, spare; /* spare: live workers that hold no request */
    bool closing;
    unsigned seat_count;
    struct seat seats[];
};

/* Returns NULL when the worker should retire. */
static struct request *await_request(struct service *service)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_nsec += KEEP_ALIVE_NS;
    deadline.tv_sec += deadline.tv_nsec / NS_PER_SECOND;
    deadline.tv_nsec %= NS_PER_SECOND;

    while (service->queued == 0 && !service->closing) {
        if (pthread_cond_timedwait(&service->arrival, &service->mutex, &deadline) == ETIMEDOUT)
            break;
    }
    if (service->queued == 0)
        return NULL;
    struct request *request = service->oldest;
    service->oldest = request->newer;
    service->queued--;
    return request;
}

static void *serve(void *argument)
{
    struct seat *seat = argument;
    struct service *service = seat->service;
    struct request *request;

    pthread_mutex_lock(&service->mutex);
    while ((request = await_request(service))) {
        service->spare--;
        service->active++;
        pthread_mutex_unlock(&service->mutex);
        request->handler(request->context);
        free(request);
        pthread_mutex_lock(&service->mutex);
        service->spare++;
        if (--service->active == 0 && service->queued == 0)
            pthread_cond_broadcast(&service->quiet);
    }
    service->spare--;
    seat->taken = false;
    pthread_mutex_unlock(&service->mutex);
    return NULL;
}

/* Returns false if a seat is free and no thread could be started for it. */
static bool hire(struct service *service)
{
    for (unsigned i = 0; i < service->seat_count; i++) {
        struct seat *seat = &service->seats[i];
        if (seat->taken)
            continue;
        if (seat->joinable)
            pthread_join(seat->thread, NULL);
        seat->service = service;
        seat->taken = seat->joinable = pthread_create(&seat->thread, NULL, serve, seat) == 0;
        if (seat->taken)
            service->spare++;
        return seat->taken;
    }
    return true;
}

static pb_status service_post(void *pool, pb_task_fn handler, void *context)
{
    struct service *service = pool;
    struct request *request = malloc(sizeof *request);
    if (!request)
        return PB_NO_MEMORY;
    *request = (struct request){.handler = handler, .context = context};

    pthread_mutex_lock(&service->mutex);
    if (service->spare <= service->queued && !hire(service)) {
        pthread_mutex_unlock(&service->mutex);
        free(request);
        return PB_NO_THREAD;
    }
    *(service->queued++ ? &service->newest->newer : &service->oldest) = request;
    service->newest = request;
    pthread_mutex_unlock(&service->mutex);
    pthread_cond_signal(&service->arrival);
    return PB_OK;
}

static void service_settle(void *pool)
{
    struct service *service = pool;
    pthread_mutex_lock(&service->mutex);
    while (service->queued + service->active > 0)
        pthread_cond_wait(&service->quiet, &service->mutex);
    pthread_mutex_unlock(&service->mutex);
}

static void service_close(void *pool)
{
    struct service *service = pool;
    service_settle(service);
    pthread_mutex_lock(&service->mutex);
    service->closing = true;
    pthread_cond_broadcast(&service->arrival);
    pthread_mutex_unlock(&service->mutex);

    for (unsigned i = 0; i < service->seat_count; i++) {
        if (service->seats[i].joinable)
            pthread_join(service->seats[i].thread, NULL);
    }
    pthread_cond_destroy(&service->quiet);
    pthread_cond_destroy(&service->arrival);
    pthread_mutex_destroy(&service->mutex);
    free(service);
}

static void *service_open(const pb_config *config)
{
    struct service *service = calloc(1, sizeof *service + config->workers * sizeof(struct seat));
    if (!service)
        return NULL;
    service->seat_count = config->workers;
    pthread_mutex_init(&service->mutex, NULL);
    pthread_cond_init(&service->quiet, NULL);

    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&service->arrival, &monotonic);
    pthread_condattr_destroy(&monotonic);
    return service;
}

PB_BACKEND(.name = "lazy", .create = service_open, .submit = service_post,
           .wait_idle = service_settle, .destroy = service_close);
