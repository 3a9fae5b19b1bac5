#include "core/crew.h"

#include <limits.h>
#include <stdio.h>

struct pb__thread {
    pthread_t id;
    pb__thread *next;
    pb__crew *crew;
    unsigned index;
    void (*lasting_work)(void *pool, unsigned index);
    void (*passing_work)(void *pool, pb__task first);
    pb__task first;
};

PB__THREAD_LOCAL pb__place pb__here;

void pb__crew_init(pb__crew *crew, const pb_config *config)
{
    crew->config = *config;
    crew->config.options = NULL; /* they end with the design's create */
    if (config->thread_name)
        snprintf(crew->name, sizeof crew->name, "%s", config->thread_name);
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->none_passing, NULL);
}

static void name_thread(const pb__thread *thread)
{
    char suffix[12], name[sizeof thread->crew->name + sizeof suffix];
    int room = 15 - snprintf(suffix, sizeof suffix, "-%u", thread->index);
    snprintf(name, sizeof name, "%.*s%s", room, thread->crew->name, suffix);
    pthread_setname_np(pthread_self(), name);
}

static void join_all(pb__thread *thread)
{
    for (pb__thread *next; thread; thread = next) {
        next = thread->next;
        pthread_join(thread->id, NULL);
        free(thread);
    }
}

static void add_joinable(pb__crew *crew, pb__thread *thread)
{
    thread->next = crew->joinable;
    crew->joinable = thread;
}

/* A passing thread joins those that ended before it, so that dead stacks do not pile up. It lists
 * itself only afterwards, so no join ever waits for another. */
static void pass_away(pb__thread *thread)
{
    pb__crew *crew = thread->crew;
    pthread_mutex_lock(&crew->lock);
    pb__thread *ended = crew->joinable;
    crew->joinable = NULL;
    crew->live--;
    pthread_mutex_unlock(&crew->lock);
    join_all(ended);

    pthread_mutex_lock(&crew->lock);
    add_joinable(crew, thread);
    if (--crew->passing == 0)
        pthread_cond_signal(&crew->none_passing);
    pthread_mutex_unlock(&crew->lock);
}

static void *thread_main(void *arg)
{
    pb__thread *thread = arg;
    pb__crew *crew = thread->crew;
    if (*crew->name)
        name_thread(thread);
    if (crew->config.on_thread_start)
        crew->config.on_thread_start(crew->config.context, thread->index);
    pb__here.pool = crew;
    if (thread->lasting_work)
        thread->lasting_work(crew, thread->index);
    else
        thread->passing_work(crew, thread->first);
    pb__here = (pb__place){0};
    if (crew->config.on_thread_stop)
        crew->config.on_thread_stop(crew->config.context, thread->index);
    if (thread->passing_work)
        pass_away(thread);
    return NULL;
}

static bool create_thread(pb__thread *thread, size_t stack_size)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_size)
        pthread_attr_setstacksize(&attributes, pb__max(stack_size, (size_t)PTHREAD_STACK_MIN));
    int error = pthread_create(&thread->id, &attributes, thread_main, thread);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

static pb_status start_thread(pb__thread plan)
{
    pb__crew *crew = plan.crew;
    pb__thread *thread = malloc(sizeof *thread);
    if (!thread)
        return PB_NO_MEMORY;
    *thread = plan;
    pthread_mutex_lock(&crew->lock);
    thread->index = crew->started;
    bool created = create_thread(thread, crew->config.stack_size);
    if (created) {
        crew->started++;
        crew->peak = (unsigned)pb__max(crew->peak, ++crew->live);
        if (plan.passing_work)
            crew->passing++;
        else
            add_joinable(crew, thread);
    }
    pthread_mutex_unlock(&crew->lock);
    if (!created)
        free(thread);
    return created ? PB_OK : PB_NO_THREAD;
}

void *pb__crew_launch(void *pool, void (*work)(void *pool, unsigned index),
                      void (*destroy)(void *pool))
{
    pb__crew *crew = pool;
    for (unsigned i = 0; crew && i < crew->config.workers; i++) {
        pb_status status = start_thread((pb__thread){.crew = crew, .lasting_work = work});
        if (status != PB_OK) {
            destroy(pool);
            errno = status == PB_NO_THREAD ? EAGAIN : ENOMEM;
            return NULL;
        }
    }
    return pool;
}

pb_status pb__crew_start_passing(pb__crew *crew, void (*work)(void *pool, pb__task first),
                                 pb__task first)
{
    return start_thread((pb__thread){.crew = crew, .passing_work = work, .first = first});
}

void pb__crew_destroy(pb__crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    while (crew->passing > 0)
        pthread_cond_wait(&crew->none_passing, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
    join_all(crew->joinable);
    pthread_cond_destroy(&crew->none_passing);
    pthread_mutex_destroy(&crew->lock);
}

void pb__crew_shutdown(void *pool, pb_shutdown_mode mode)
{
    pb__crew *crew = pool;
    atomic_store_explicit(&crew->stopped, true, memory_order_relaxed);
    if (mode == PB_CANCEL)
        atomic_store_explicit(&crew->cancelled, true, memory_order_relaxed);
}

bool pb__crew_is_inside(void *pool) { return pb__here.pool == pool; }

void pb__crew_counters(void *pool, pb_counters *counters)
{
    pb__crew *crew = pool;
    pthread_mutex_lock(&crew->lock);
    counters->live_threads = crew->live;
    counters->peak_threads = crew->peak;
    pthread_mutex_unlock(&crew->lock);
}
