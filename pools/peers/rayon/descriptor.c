/* Rayon's descriptor, in C so that its layout is the header's. The operations are in lib.rs. */
#include "peer.h"

#include <errno.h>

void *rayon_create(size_t workers, size_t stack_size);
void rayon_destroy(void *self);
void rayon_wait_idle(void *self);
void rayon_join(void *self, pb_task_fn left, void *left_arg, pb_task_fn right, void *right_arg);
void rayon_for(void *self, size_t count, size_t grain, pb_range_fn body, void *arg);
void rayon_enter(void *self, pb_task_fn root, void *arg);
bool rayon_is_inside(void *self);
pb_status rayon_submit(void *self, pb_task_fn fn, void *arg);
_Static_assert(PB_OK == 0, "rayon_submit returns 0");

static void *create(const pb_config *config)
{
    /* Rust's threads get 2 MiB unless told, where every other pool's get the system's size. */
    size_t stack_size = config->stack_size;
    pthread_attr_t defaults;
    if (stack_size == 0 && pthread_getattr_default_np(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &stack_size);
        pthread_attr_destroy(&defaults);
    }
    void *pool = rayon_create(config->workers, stack_size);
    if (!pool)
        errno = EAGAIN;
    return pool;
}

static const char *version(void) { return PEER_VERSION; }

PB_BACKEND(.name = "rayon", .summary = PEER_SUMMARY, .lacks = PB_LACKS_CLEAN_FAILURE,
           .traits = PB_TRAIT_THREADS_OUTLIVE, .create = create, .destroy = rayon_destroy,
           .submit = rayon_submit, .wait_idle = rayon_wait_idle, .join = rayon_join,
           .parallel_for = rayon_for, .enter = rayon_enter, .is_inside = rayon_is_inside,
           .version = version);
