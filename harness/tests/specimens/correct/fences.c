/* Producers push on a lock-free stack, which workers empty into a backlog. Every atomic access is
 * relaxed, and fences give all of the ordering. */
#include <errno.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define RELAXED memory_order_relaxed

struct letter {
    struct letter *next;
    pb_task_fn action;
    void *payload;
};

struct office {
    _Atomic(struct letter *) inbox; /* newest first */
    atomic_uint dozing;
    atomic_ulong open_letters;
    pthread_mutex_t desk;
    pthread_cond_t bell, all_done;
    struct letter *backlog; /* oldest first; under `desk` */
    bool closed;
    unsigned staff;
    pthread_t clerks[];
};

static void sort_inbox(struct office *office)
{
    struct letter *letter = atomic_exchange_explicit(&office->inbox, NULL, RELAXED);
    atomic_thread_fence(memory_order_acquire); /* pairs with the release fence in post */
    while (letter) {
        struct letter *older = letter->next;
        letter->next = office->backlog;
        office->backlog = letter;
        letter = older;
    }
}

static void doze(struct office *office)
{
    atomic_fetch_add_explicit(&office->dozing, 1, RELAXED);
    atomic_thread_fence(memory_order_seq_cst);
    if (!atomic_load_explicit(&office->inbox, RELAXED))
        pthread_cond_wait(&office->bell, &office->desk);
    atomic_fetch_sub_explicit(&office->dozing, 1, RELAXED);
}

static struct letter *fetch(struct office *office)
{
    pthread_mutex_lock(&office->desk);
    while (!office->backlog && !office->closed) {
        sort_inbox(office);
        if (!office->backlog)
            doze(office);
    }
    struct letter *letter = office->backlog;
    if (letter)
        office->backlog = letter->next;
    pthread_mutex_unlock(&office->desk);
    return letter;
}

static void *clerk(void *arg)
{
    struct office *office = arg;
    for (struct letter *letter; (letter = fetch(office));) {
        letter->action(letter->payload);
        free(letter);
        atomic_thread_fence(memory_order_release); /* pairs with the fence in await_all */
        if (atomic_fetch_sub_explicit(&office->open_letters, 1, RELAXED) > 1)
            continue;
        pthread_mutex_lock(&office->desk);
        pthread_cond_broadcast(&office->all_done);
        pthread_mutex_unlock(&office->desk);
    }
    return NULL;
}

static void ring_bell(struct office *office)
{
    atomic_thread_fence(memory_order_seq_cst); /* pairs with the fence in doze */
    if (atomic_load_explicit(&office->dozing, RELAXED)) {
        pthread_mutex_lock(&office->desk);
        pthread_cond_signal(&office->bell);
        pthread_mutex_unlock(&office->desk);
    }
}

static pb_status post(void *pool, pb_task_fn action, void *payload)
{
    struct office *office = pool;
    struct letter *letter = malloc(sizeof *letter);
    if (!letter)
        return PB_NO_MEMORY;
    letter->action = action;
    letter->payload = payload;
    atomic_fetch_add_explicit(&office->open_letters, 1, RELAXED);

    struct letter *top = atomic_load_explicit(&office->inbox, RELAXED);
    do {
        letter->next = top;
        atomic_thread_fence(memory_order_release);
    } while (
        !atomic_compare_exchange_weak_explicit(&office->inbox, &top, letter, RELAXED, RELAXED));
    ring_bell(office);
    return PB_OK;
}

static void await_all(void *pool)
{
    struct office *office = pool;
    pthread_mutex_lock(&office->desk);
    while (atomic_load_explicit(&office->open_letters, RELAXED))
        pthread_cond_wait(&office->all_done, &office->desk);
    pthread_mutex_unlock(&office->desk);
    atomic_thread_fence(memory_order_acquire);
}

static void close_office(void *pool)
{
    struct office *office = pool;
    await_all(office);
    pthread_mutex_lock(&office->desk);
    office->closed = true;
    pthread_mutex_unlock(&office->desk);
    pthread_cond_broadcast(&office->bell);
    while (office->staff)
        pthread_join(office->clerks[--office->staff], NULL);
    pthread_mutex_destroy(&office->desk);
    pthread_cond_destroy(&office->bell);
    pthread_cond_destroy(&office->all_done);
    free(office);
}

static void *open_office(const pb_config *config)
{
    struct office *office = calloc(1, sizeof *office + config->workers * sizeof(pthread_t));
    if (!office)
        return NULL;
    office->desk = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    office->bell = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    office->all_done = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    do {
        int error = pthread_create(office->clerks + office->staff, NULL, clerk, office);
        if (error) {
            close_office(office);
            errno = error;
            return NULL;
        }
    } while (++office->staff < config->workers);
    return office;
}

PB_BACKEND(.name = "fences", .create = open_office, .submit = post, .wait_idle = await_all,
           .destroy = close_office);
