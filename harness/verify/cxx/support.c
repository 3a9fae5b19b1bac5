/* What a sanitizer's runtime gives a C++ pool, for an engine that has none. It is instrumented like
 * the pool, so the engine sees the ordering that libstdc++'s own versions would hide. */
#include "verify/protocol.h"

#include <pthread.h>
#include <stdatomic.h>

#define MOST_THREAD_OBJECTS 16

typedef struct thread_object {
    void (*destroy)(void *);
    void *address;
} thread_object;

int __wrap___cxa_guard_acquire(atomic_char *is_built);
void __wrap___cxa_guard_release(atomic_char *is_built);
void __wrap___cxa_guard_abort(atomic_char *is_built);
int __wrap___cxa_atexit(void (*destroy)(void *), void *address, void *module);
int __wrap___cxa_thread_atexit(void (*destroy)(void *), void *address, void *module);
void __tsan_vptr_read(void *const *place);
void __tsan_vptr_update(void **place, void *table);
void __tsan_read8(const void *address);
void __tsan_write8(void *address);

/* libc sees one thread, and shared_ptr would then count without atomics. */
char __wrap___libc_single_threaded;

/* libstdc++'s own would print its reason where no finding shows it, and abort. */
void on_terminate(void) __asm__("__wrap__ZN9__gnu_cxx27__verbose_terminate_handlerEv");
void on_terminate(void)
{
    engine_broken(0, "std::terminate is called, as for an exception that nothing catches");
}

/* ---- Statics in functions. A guard's first byte says built, and its second being built. ---- */

static pthread_mutex_t guards = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t guard_left = PTHREAD_COND_INITIALIZER;

int __wrap___cxa_guard_acquire(atomic_char *is_built)
{
    pthread_mutex_lock(&guards);
    while (is_built[1])
        pthread_cond_wait(&guard_left, &guards);
    bool must_build = !*is_built;
    is_built[1] = (char)must_build;
    pthread_mutex_unlock(&guards);
    return must_build;
}

void __wrap___cxa_guard_abort(atomic_char *is_built)
{
    pthread_mutex_lock(&guards);
    is_built[1] = 0;
    pthread_cond_broadcast(&guard_left);
    pthread_mutex_unlock(&guards);
}

void __wrap___cxa_guard_release(atomic_char *is_built)
{
    *is_built = 1; /* pairs with the acquire load that the compiler puts before each use */
    __wrap___cxa_guard_abort(is_built);
}

/* ---- Destructors ---- */

/* A schedule never reaches the program's exit. */
int __wrap___cxa_atexit(void (*destroy)(void *), void *address, void *module)
{
    (void)destroy, (void)address, (void)module;
    return 0;
}

static _Thread_local thread_object objects[MOST_THREAD_OBJECTS];
static _Thread_local unsigned object_count;
static pthread_key_t at_thread_exit;

static void destroy_objects(void *unused)
{
    (void)unused;
    while (object_count) {
        thread_object last = objects[--object_count];
        last.destroy(last.address);
    }
}

__attribute__((constructor(101))) static void prepare(void)
{
    pthread_key_create(&at_thread_exit, destroy_objects);
}

int __wrap___cxa_thread_atexit(void (*destroy)(void *), void *address, void *module)
{
    (void)module;
    if (object_count == MOST_THREAD_OBJECTS)
        protocol_unchecked("the pool has more thread_local objects than this engine can follow");
    objects[object_count++] = (thread_object){destroy, address};
    return pthread_setspecific(at_thread_exit, objects);
}

/* ---- Pointers to tables of virtual functions ---- */

void __tsan_vptr_read(void *const *place) { __tsan_read8(place); }

/* A destructor first stores the table that is there already, which harms no reader. */
__attribute__((no_sanitize("thread"))) void __tsan_vptr_update(void **place, void *table)
{
    if (*place != table)
        __tsan_write8(place);
}
