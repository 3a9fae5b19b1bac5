/* Provide a thread pool: one const descriptor. The manual is docs/your-pool.md. */
#ifndef POOLBENCH_BACKEND_H
#define POOLBENCH_BACKEND_H

#include <poolbench/base.h>
#include <poolbench/options.h>

PB_BEGIN_DECLS

#define PB_ABI_VERSION 1

/* The promises of the contract that a backend may waive: flag, bit, and the promise. */
#define PB_WAIVERS(X)                                                                              \
    X(PB_LACKS_NESTED_SUBMIT, 0, "tasks may submit tasks")                                         \
    X(PB_LACKS_MANY_PRODUCERS, 1, "any thread may submit, several at once")                        \
    X(PB_LACKS_MANY_WAITERS, 2, "several threads may wait for idle at once")                       \
    X(PB_LACKS_DRAIN, 3, "destroy runs every accepted task, and their children")                   \
    X(PB_LACKS_PARALLELISM, 4, "N tasks can run at once on N workers")                             \
    X(PB_LACKS_BLOCK_ON_CHILD, 5, "a task may block until its child has run")                      \
    X(PB_LACKS_WORKER_LIMIT, 6, "at most N threads run tasks at any moment")                       \
    X(PB_LACKS_MANY_POOLS, 7, "pools are independent of each other")                               \
    X(PB_LACKS_CLEAN_FAILURE, 8, "a failed allocation or thread start is a status, with no leak")

#define PB__WAIVER_FLAG(name, bit, promise) name = 1 << (bit),
enum { PB_WAIVERS(PB__WAIVER_FLAG) };

/* Facts about a backend that are no breach of the contract. */
enum {
    PB_TRAIT_DROPS_TASKS = 1 << 0,     /* discards accepted tasks by policy */
    PB_TRAIT_INSIDE_ONLY = 1 << 1,     /* takes submissions only under `enter`, as OpenMP does */
    PB_TRAIT_THREADS_OUTLIVE = 1 << 2, /* destroy does not join the threads */
    PB_TRAIT_PRIORITY = 1 << 3,        /* submit_with honours the priority */
    PB_TRAIT_NEVER_SLEEPS = 1 << 4,    /* idle workers poll */
    PB_TRAIT_SERIAL = 1 << 5,          /* runs every task in its caller */
    /* A worker's outermost join is shared with any worker that is idle, or waits for that one. */
    PB_TRAIT_SHARES_OUTER_JOINS = 1 << 6
};

typedef struct pb_promises {
    unsigned lacks;  /* PB_LACKS_ flags */
    unsigned traits; /* PB_TRAIT_ flags */
} pb_promises;

/* Grows only at its end. The library supplies each optional operation that is left out. */
typedef struct pb_backend {
    uint32_t abi_version;
    uint32_t size;
    const char *name;
    const char *summary;
    unsigned lacks;
    unsigned traits;
    const pb_option *options;
    /* Option texts that `verify` checks beside the defaults, ending with NULL: tiny queues, say. */
    const char *const *variants;

    /* NULL on failure, with errno EAGAIN if a thread was the cause. `config->workers` is not 0.
     * `config` and its options are valid only during the call. */
    void *(*create)(const pb_config *config);
    void (*destroy)(void *pool);
    pb_status (*submit)(void *pool, pb_task_fn fn, void *arg); /* or only parallel_for */

    /* Optional. Each does what its namesake in pool.h does. */
    void (*wait_idle)(void *pool);
    void (*shutdown)(void *pool, pb_shutdown_mode mode); /* given is_inside, need not refuse */
    pb_status (*submit_with)(void *pool, pb_task_fn fn, void *arg, pb_submit_options options);
    void (*join)(void *pool, pb_task_fn left, void *left_arg, pb_task_fn right, void *right_arg);
    void (*parallel_for)(void *pool, size_t count, size_t grain, pb_range_fn body, void *arg);
    void (*enter)(void *pool, pb_task_fn root, void *arg);
    void (*counters)(void *pool, pb_counters *counters); /* steals, parks and threads */
    /* Whether the calling thread is running a task of this pool. With it, the library refuses
     * outsiders after shutdown, and keeps them out of its own join and loop. */
    bool (*is_inside)(void *pool);
    /* Adjusts `promises` to the options. Returns why they cannot go together, or NULL. */
    const char *(*resolve)(const pb_config *config, pb_promises *promises);
    const char *(*version)(void); /* of the library behind an adapter */
} pb_backend;

#define PB_BACKEND_HEADER .abi_version = PB_ABI_VERSION, .size = sizeof(pb_backend)

/* Defines the one descriptor of a plug-in, from designated initialisers. */
#define PB_BACKEND(...) const pb_backend pb_plugin_backend = {PB_BACKEND_HEADER, __VA_ARGS__}
#define PB_PLUGIN_SYMBOL "pb_plugin_backend"
PB_API extern const pb_backend pb_plugin_backend;

/* The built-in designs by index, the default first; NULL past the last. */
PB_API const pb_backend *pb_design_at(size_t index);

/* Finds the design that "name" or "name:options" names, and points *options at what follows the
 * colon. NULL if there is none, with the nearest name in pb_last_error(). */
PB_API const pb_backend *pb_design_find(const char *text, const char **options);

/* Copies a descriptor, which may be shorter or longer than ours, after checking its ABI version and
 * its required operations. Read a plug-in's descriptor only through this. */
PB_API pb_status pb_backend_load(const pb_backend *foreign, pb_backend *backend);

/* What the backend promises with these options and workers. Creates no pool. */
PB_API pb_status pb_backend_promises(const pb_backend *backend, const char *options,
                                     unsigned workers, pb_promises *promises);

/* pb_pool_create for any backend. */
struct pb_pool;
PB_API pb_status pb_pool_create_from(struct pb_pool **pool, const pb_backend *backend,
                                     const char *options, const pb_config *config);

PB_END_DECLS
#endif
