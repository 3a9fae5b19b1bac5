/* POSIX semaphores and nothing else: one is the lock, one counts items, and each waiter has one. */
#include <errno.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/queue.h>

typedef struct item {
    STAILQ_ENTRY(item) link;
    pb_task_fn call;
    void *data;
} item;

typedef struct waiter {
    struct waiter *next;
    sem_t released;
} waiter;

typedef struct crew {
    sem_t gate;
    sem_t available; /* a post with no item behind it dismisses one worker */
    STAILQ_HEAD(item_list, item) items;
    size_t unfinished;
    waiter *waiters;
    unsigned size;
    pthread_t members[];
} crew;

static void down(sem_t *semaphore)
{
    while (sem_wait(semaphore) == -1 && errno == EINTR)
        continue;
}

static item *next_item(crew *c)
{
    down(&c->available);
    down(&c->gate);
    item *it = STAILQ_FIRST(&c->items);
    if (it != NULL)
        STAILQ_REMOVE_HEAD(&c->items, link);
    sem_post(&c->gate);
    return it;
}

static void item_done(crew *c)
{
    waiter *w = NULL;

    down(&c->gate);
    if (--c->unfinished == 0) {
        w = c->waiters;
        c->waiters = NULL;
    }
    sem_post(&c->gate);

    while (w != NULL) {
        waiter *next = w->next;
        sem_post(&w->released);
        w = next;
    }
}

static void *member_main(void *c)
{
    item *it;

    while ((it = next_item(c)) != NULL) {
        it->call(it->data);
        free(it);
        item_done(c);
    }
    return NULL;
}

static pb_status crew_add(void *handle, pb_task_fn call, void *data)
{
    crew *c = handle;
    item *it = malloc(sizeof(item));

    if (it == NULL)
        return PB_NO_MEMORY;
    it->call = call;
    it->data = data;

    down(&c->gate);
    STAILQ_INSERT_TAIL(&c->items, it, link);
    c->unfinished++;
    sem_post(&c->gate);
    sem_post(&c->available);
    return PB_OK;
}

static void crew_wait(void *handle)
{
    crew *c = handle;
    waiter me;

    down(&c->gate);
    if (c->unfinished == 0) {
        sem_post(&c->gate);
        return;
    }
    sem_init(&me.released, 0, 0);
    me.next = c->waiters;
    c->waiters = &me;
    sem_post(&c->gate);

    down(&me.released);
    sem_destroy(&me.released);
}

static void crew_free(void *handle)
{
    crew *c = handle;

    crew_wait(c);
    for (unsigned i = 0; i < c->size; i++)
        sem_post(&c->available);
    while (c->size > 0)
        pthread_join(c->members[--c->size], NULL);
    sem_destroy(&c->available);
    sem_destroy(&c->gate);
    free(c);
}

static void *crew_new(const pb_config *config)
{
    crew *c = calloc(1, sizeof(crew) + config->workers * sizeof(pthread_t));

    if (c == NULL)
        return NULL;
    sem_init(&c->gate, 0, 1);
    sem_init(&c->available, 0, 0);
    STAILQ_INIT(&c->items);
    for (; c->size < config->workers; c->size++) {
        if (pthread_create(&c->members[c->size], NULL, member_main, c) != 0) {
            crew_free(c);
            errno = EAGAIN;
            return NULL;
        }
    }
    return c;
}

PB_BACKEND(.name = "semaphores", .create = crew_new, .submit = crew_add, .wait_idle = crew_wait,
           .destroy = crew_free);
