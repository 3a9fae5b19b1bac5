/* A plain pool that misbehaves as its option says, to test how `run` takes each fault. */
#include <poolbench/backend.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef POOL_NAME
#define POOL_NAME "moody"
#endif
#ifndef OWN_WAIT_IDLE
#define OWN_WAIT_IDLE true
#endif

enum {
    NONE,
    DROP,
    TWICE,
    CRASH,
    EXIT,
    HANG,
    SPIN,
    FORK,
    SPARE,
    SLOW,
    CHATTY,
    NO_POOL,
    KILLED,
    STUCK
};
enum { UNLUCKY_TASK = 3, MOST_THREADS = 64 };

static const pb_option options[] = {
    {"fault", PB_OPTION_CHOICE, 0, 0, "none", "what goes wrong",
     "none|drop|twice|crash|exit|hang|spin|fork|spare|slow|chatty|no-pool|killed|stuck"},
    {"declared", PB_OPTION_CHOICE, 0, 0, "no", "whether it waives the worker limit", "no|yes"},
    {NULL},
};

typedef struct task {
    pb_task_fn fn;
    void *arg;
    struct task *next;
} task;

typedef struct pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    task *top;
    unsigned unfinished, taken, thread_count;
    int fault;
    bool stopping;
    pthread_t threads[MOST_THREADS];
} pool;

static _Noreturn void hang(void)
{
    for (;;)
        pause();
}

static _Noreturn void spin(void)
{
    for (volatile unsigned turns = 0;; turns++)
        continue;
}

static void mishandle(int fault, const task *job)
{
    if (fault == TWICE)
        job->fn(job->arg);
    if (fault == CRASH) {
        fputs("my last words\n", stderr);
        abort();
    }
    if (fault == EXIT)
        exit(0);
    if (fault == KILLED)
        raise(SIGKILL);
    if (fault == SPIN)
        spin();
    if (fault == HANG || (fault == FORK && fork() >= 0))
        hang();
    if (fault == CHATTY)
        for (int i = 0; i < 20000; i++)
            fputs("{\"status\": \"noise\"}\n", i % 2 ? stdout : stderr);
    if (fault != DROP)
        job->fn(job->arg);
}

static void *work(void *data)
{
    pool *self = data;
    pthread_mutex_lock(&self->lock);
    while (self->top || self->unfinished > 0 || !self->stopping) {
        task *job = self->top;
        if (!job) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }
        self->top = job->next;
        bool unlucky = ++self->taken == UNLUCKY_TASK;
        while (unlucky && self->fault == STUCK && !self->stopping)
            pthread_cond_wait(&self->changed, &self->lock);
        pthread_mutex_unlock(&self->lock);
        if (self->fault == SLOW)
            usleep(10000);
        mishandle(unlucky ? self->fault : NONE, job);
        free(job);
        pthread_mutex_lock(&self->lock);
        if (--self->unfinished == 0)
            pthread_cond_broadcast(&self->changed);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

/* A test makes it fail for a while with a file named "shortage". */
static void *create(const pb_config *config)
{
    int fault = (int)config->options[0].integer;
    unsigned wanted = config->workers + (fault == SPARE);
    bool refused = fault == NO_POOL || access("shortage", F_OK) == 0;
    pool *self = refused || wanted > MOST_THREADS ? NULL : malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (pool){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .fault = fault};
    for (; self->thread_count < wanted; self->thread_count++)
        if (pthread_create(&self->threads[self->thread_count], NULL, work, self) != 0)
            abort();
    return self;
}

static pb_status submit(void *data, pb_task_fn fn, void *arg)
{
    pool *self = data;
    task *job = malloc(sizeof *job);
    if (!job)
        return PB_NO_MEMORY;
    pthread_mutex_lock(&self->lock);
    *job = (task){fn, arg, self->top};
    self->top = job;
    self->unfinished++;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    return PB_OK;
}

static void wait_idle(void *data)
{
    pool *self = data;
    pthread_mutex_lock(&self->lock);
    while (self->unfinished > 0)
        pthread_cond_wait(&self->changed, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

static void destroy(void *data)
{
    pool *self = data;
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    for (unsigned i = 0; i < self->thread_count; i++)
        pthread_join(self->threads[i], NULL);
    free(self);
}

static const char *resolve(const pb_config *config, pb_promises *promises)
{
    if (config->options[1].integer)
        promises->lacks |= PB_LACKS_WORKER_LIMIT;
    return config->workers < MOST_THREADS ? NULL : "too many workers for this pool";
}

static const char *version(void) { return "1.2.3"; }

PB_BACKEND(.name = POOL_NAME, .options = options, .lacks = PB_LACKS_NESTED_SUBMIT, .create = create,
           .submit = submit, .wait_idle = OWN_WAIT_IDLE ? wait_idle : NULL, .destroy = destroy,
           .resolve = resolve, .version = version);
