/* The types that users of a pool and providers of one share. */
#ifndef POOLBENCH_BASE_H
#define POOLBENCH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define PB_BEGIN_DECLS extern "C" {
#define PB_END_DECLS }
#else
#define PB_BEGIN_DECLS
#define PB_END_DECLS
#endif

#define PB_API __attribute__((visibility("default")))

PB_BEGIN_DECLS

#define PB_STATUSES(X)                                                                             \
    X(PB_OK, "ok")                                                                                 \
    X(PB_REJECTED, "the pool has no room for the task")                                            \
    X(PB_STOPPED, "the pool has been shut down")                                                   \
    X(PB_TIMED_OUT, "no room for the task came in time")                                           \
    X(PB_NO_MEMORY, "out of memory")                                                               \
    X(PB_NO_THREAD, "a thread could not be started")                                               \
    X(PB_INVALID, "invalid design, option or configuration")                                       \
    X(PB_UNSUPPORTED, "the pool does not support this")

#define PB__STATUS_NAME(name, text) name,
typedef enum pb_status { PB_STATUSES(PB__STATUS_NAME) } pb_status;

PB_API const char *pb_status_text(pb_status status);

/* The cause, in words, of this thread's last failure to create a pool or to read options. */
PB_API const char *pb_last_error(void);

/* The CPUs that this process may use: its affinity, capped by its cgroup's quota. At least 1. */
PB_API unsigned pb_usable_cpus(void);

typedef void (*pb_task_fn)(void *arg);
typedef void (*pb_range_fn)(void *arg, size_t begin, size_t end);

#define PB_MAX_WORKERS 4096

/* Zero is the default for every field. */
typedef struct pb_config {
    unsigned workers;        /* 0: pb_usable_cpus() */
    size_t stack_size;       /* bytes; 0: the system's */
    const char *thread_name; /* threads are named NAME-INDEX, with NAME cut to fit 15 bytes */
    void (*on_thread_start)(void *context, unsigned index);
    void (*on_thread_stop)(void *context, unsigned index);
    /* Receives each accepted task that will never run. No lock of the pool is held. */
    void (*on_discard)(void *context, pb_task_fn fn, void *arg);
    void *context;
    bool count_tasks; /* keep the task counts of pb_counters, at an allocation a task */
    /* A hint: all work starts through pb_enter, so the caller can be a worker. */
    bool caller_enters;
    /* Set by the library for the backend: a value for each row of its option table. */
    const struct pb_value *options;
} pb_config;

typedef enum pb_shutdown_mode {
    PB_DRAIN, /* run what is queued */
    PB_CANCEL /* hand what has not started to on_discard */
} pb_shutdown_mode;

#define PB_NO_WAIT (-1)

typedef struct pb_submit_options {
    int priority;       /* higher runs first */
    int64_t timeout_ns; /* the longest wait for room; 0: as pb_submit; PB_NO_WAIT: only try */
} pb_submit_options;

typedef struct pb_counters {
    uint64_t submitted, completed, rejected, discarded; /* only with pb_config.count_tasks */
    uint64_t steals, parks;
    unsigned live_threads, peak_threads;
} pb_counters;

PB_END_DECLS
#endif
