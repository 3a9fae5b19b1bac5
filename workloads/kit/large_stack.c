#include "kit/large_stack.h"

#include "kit/semaphores.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* It never exits: libomp 14 corrupts its heap when a thread that has led a team does. */
typedef struct servant {
    size_t stack_size;
    sem_t go, done;
    pb_task_fn fn;
    void *arg;
} servant;

static servant *largest;

bool large_stack_needed(size_t size)
{
    pthread_attr_t defaults;
    size_t usual = 0;
    if (pthread_getattr_default_np(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &usual);
        pthread_attr_destroy(&defaults);
    }
    return size > usual / 2;
}

static void *serve(void *arg)
{
    servant *self = arg;
    for (;;) {
        semaphore_take(&self->go);
        self->fn(self->arg);
        sem_post(&self->done);
    }
    return NULL;
}

static int hire(size_t stack_size)
{
    servant *hired = malloc(sizeof *hired);
    if (!hired)
        return ENOMEM;
    hired->stack_size = stack_size;
    sem_init(&hired->go, 0, 0);
    sem_init(&hired->done, 0, 0);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, serve, hired);
    pthread_attr_destroy(&attributes);
    if (error)
        free(hired);
    else
        largest = hired;
    return error;
}

int large_stack_call(size_t size, pb_task_fn fn, void *arg)
{
    int error = largest && largest->stack_size >= size ? 0 : hire(size);
    if (error)
        return error;
    largest->fn = fn;
    largest->arg = arg;
    sem_post(&largest->go);
    semaphore_take(&largest->done);
    return 0;
}
