/* Threads sleep in read: workers on an eventfd that counts events, and waiters on a pipe. A spin
 * lock guards the rest. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct event {
    pb_task_fn cb;
    void *udata;
    struct event *next;
};

struct loop {
    int event_fd, idle_fds[2];
    pthread_mutex_t sync_turn; /* one waiter at a time reads the pipe */
    pthread_spinlock_t spin;
    struct event *front, *back;
    long inflight;
    bool sync_wanted;
    unsigned nthreads;
    pthread_t tids[];
};

static void send_count(int fd, uint64_t count)
{
    while (write(fd, &count, sizeof(count)) < 0)
        if (errno != EINTR)
            abort();
}

static void receive_count(int fd)
{
    uint64_t count;

    while (read(fd, &count, sizeof(count)) < 0)
        if (errno != EINTR)
            abort();
}

static void *loop_thread(void *udata)
{
    struct loop *lp = udata;

    for (;;) {
        receive_count(lp->event_fd);
        pthread_spin_lock(&lp->spin);
        struct event *ev = lp->front;
        if (ev)
            lp->front = ev->next;
        pthread_spin_unlock(&lp->spin);
        if (!ev)
            return NULL;

        ev->cb(ev->udata);
        free(ev);

        pthread_spin_lock(&lp->spin);
        bool notify = --lp->inflight == 0 && lp->sync_wanted;
        if (notify)
            lp->sync_wanted = false;
        pthread_spin_unlock(&lp->spin);
        if (notify)
            send_count(lp->idle_fds[1], 1);
    }
}

static pb_status loop_defer(void *handle, pb_task_fn cb, void *udata)
{
    struct loop *lp = handle;
    struct event *ev = malloc(sizeof(*ev));

    if (!ev)
        return PB_NO_MEMORY;
    *ev = (struct event){cb, udata, NULL};
    pthread_spin_lock(&lp->spin);
    lp->inflight++;
    if (!lp->front)
        lp->front = ev;
    else
        lp->back->next = ev;
    lp->back = ev;
    pthread_spin_unlock(&lp->spin);
    send_count(lp->event_fd, 1);
    return PB_OK;
}

static bool ask_for_sync(struct loop *lp)
{
    pthread_spin_lock(&lp->spin);
    bool wanted = lp->sync_wanted = lp->inflight > 0;
    pthread_spin_unlock(&lp->spin);
    return wanted;
}

static void loop_sync(void *handle)
{
    struct loop *lp = handle;

    pthread_mutex_lock(&lp->sync_turn);
    while (ask_for_sync(lp))
        receive_count(lp->idle_fds[0]);
    pthread_mutex_unlock(&lp->sync_turn);
}

static void loop_close(void *handle)
{
    struct loop *lp = handle;

    loop_sync(lp);
    if (lp->nthreads)
        send_count(lp->event_fd, lp->nthreads);
    for (unsigned n = 0; n < lp->nthreads; n++)
        pthread_join(lp->tids[n], NULL);
    close(lp->idle_fds[0]);
    close(lp->idle_fds[1]);
    close(lp->event_fd);
    pthread_spin_destroy(&lp->spin);
    pthread_mutex_destroy(&lp->sync_turn);
    free(lp);
}

static void *loop_open(const pb_config *config)
{
    struct loop *lp = calloc(1, sizeof(*lp) + config->workers * sizeof(*lp->tids));

    if (!lp)
        return NULL;
    lp->event_fd = eventfd(0, EFD_SEMAPHORE | EFD_CLOEXEC);
    if (lp->event_fd < 0 || pipe2(lp->idle_fds, O_CLOEXEC) < 0) {
        if (lp->event_fd >= 0)
            close(lp->event_fd);
        free(lp);
        return NULL;
    }
    pthread_mutex_init(&lp->sync_turn, NULL);
    pthread_spin_init(&lp->spin, PTHREAD_PROCESS_PRIVATE);
    for (; lp->nthreads < config->workers; lp->nthreads++) {
        if (pthread_create(&lp->tids[lp->nthreads], NULL, loop_thread, lp)) {
            loop_close(lp);
            errno = EAGAIN;
            return NULL;
        }
    }
    return lp;
}

PB_BACKEND(.name = "descriptors", .create = loop_open, .submit = loop_defer, .wait_idle = loop_sync,
           .destroy = loop_close);
