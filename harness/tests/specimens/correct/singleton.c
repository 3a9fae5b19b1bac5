/* One pool a process, in statics, with a queue for each worker and no stealing. It says what it
 * cannot promise. */
#include <errno.h>
#include <poolbench/backend.h>
#include <pthread.h>
#include <stdlib.h>

struct message {
    pb_task_fn callback;
    void *cookie;
    struct message *behind;
};

struct lane {
    pthread_t thread;
    pthread_cond_t filled;
    struct message *oldest, *youngest;
};

static pthread_mutex_t big_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t emptied = PTHREAD_COND_INITIALIZER;
static struct lane *lanes;
static unsigned lane_count, next_lane, undelivered;
static bool exiting;

static void *lane_thread(void *cookie)
{
    struct lane *lane = cookie;
    pthread_mutex_lock(&big_lock);
    while (lane->oldest || !exiting) {
        struct message *message = lane->oldest;
        if (!message) {
            pthread_cond_wait(&lane->filled, &big_lock);
            continue;
        }
        lane->oldest = message->behind;
        pthread_mutex_unlock(&big_lock);
        message->callback(message->cookie);
        free(message);
        pthread_mutex_lock(&big_lock);
        if (!--undelivered)
            pthread_cond_broadcast(&emptied);
    }
    pthread_mutex_unlock(&big_lock);
    return NULL;
}

static pb_status dispatch(void *unused, pb_task_fn callback, void *cookie)
{
    (void)unused;
    struct message *message = malloc(sizeof *message);
    if (!message)
        return PB_NO_MEMORY;
    *message = (struct message){callback, cookie, NULL};
    pthread_mutex_lock(&big_lock);
    struct lane *lane = &lanes[next_lane++ % lane_count];
    if (lane->oldest)
        lane->youngest->behind = message;
    else
        lane->oldest = message;
    lane->youngest = message;
    undelivered++;
    pthread_cond_signal(&lane->filled);
    pthread_mutex_unlock(&big_lock);
    return PB_OK;
}

static void flush(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&big_lock);
    while (undelivered)
        pthread_cond_wait(&emptied, &big_lock);
    pthread_mutex_unlock(&big_lock);
}

static void finish(void *unused)
{
    flush(unused);
    pthread_mutex_lock(&big_lock);
    exiting = true;
    pthread_mutex_unlock(&big_lock);
    for (struct lane *lane = lanes; lane < lanes + lane_count; lane++) {
        pthread_cond_signal(&lane->filled);
        pthread_join(lane->thread, NULL);
        pthread_cond_destroy(&lane->filled);
    }
    free(lanes);
    lanes = NULL;
    lane_count = 0;
    exiting = false;
}

static void *initialise(const pb_config *config)
{
    lanes = calloc(config->workers, sizeof *lanes);
    while (lanes && lane_count < config->workers) {
        struct lane *lane = &lanes[lane_count];
        pthread_cond_init(&lane->filled, NULL);
        if (pthread_create(&lane->thread, NULL, lane_thread, lane) == 0) {
            lane_count++;
        } else {
            pthread_cond_destroy(&lane->filled);
            finish(NULL);
            errno = EAGAIN;
        }
    }
    return lanes;
}

PB_BACKEND(.name = "singleton",
           .lacks = PB_LACKS_MANY_POOLS | PB_LACKS_PARALLELISM | PB_LACKS_BLOCK_ON_CHILD,
           .create = initialise, .submit = dispatch, .wait_idle = flush, .destroy = finish);
