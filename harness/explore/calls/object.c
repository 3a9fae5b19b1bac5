#include "explore/calls/object.h"

#include "explore/core/scheduler.h"
#include "explore/core/story.h"
#include "explore/memory/lifetime.h"

#include <inttypes.h>
#include <string.h>

#define MAX_OBJECTS ((size_t)1 << 17)
#define FIRST_HANDLE 0x5c000000U

static const struct {
    const char *name, *use, *wait;
} words[OBJECT_KINDS] = {
    [OBJECT_MUTEX] = {"mutex", "uses a mutex in", "mutex"},
    [OBJECT_SPINLOCK] = {"spinlock", "uses a spinlock in", "spinlock"},
    [OBJECT_RWLOCK] = {"rwlock", "uses a rwlock in", "rwlock"},
    [OBJECT_CONDITION] = {"condition", "uses a condition in", "a signal on condition"},
    [OBJECT_SEMAPHORE] = {"semaphore", "uses a semaphore in", "a post on semaphore"},
    [OBJECT_BARRIER] = {"barrier", "uses a barrier in", "the others at barrier"},
    [OBJECT_ONCE] = {"once flag", "uses a once flag in", "the routine of once flag"}};

static struct {
    sync_object *all;
    uint32_t count;
    unsigned of_kind[OBJECT_KINDS];
} objects;

void objects_reserve(void) { objects.all = region_reserve(0, MAX_OBJECTS * sizeof(sync_object)); }

void objects_reset(void)
{
    objects.count = 0;
    memset(objects.of_kind, 0, sizeof objects.of_kind);
}

const char *object_kind_name(const sync_object *object) { return words[object->kind].name; }

static sync_object *add_object(void *address, object_kind kind)
{
    if (objects.count == MAX_OBJECTS)
        abandon("it creates more than %zu locks and conditions", MAX_OBJECTS);
    uint32_t handle = FIRST_HANDLE + objects.count;
    sync_object *object = &objects.all[objects.count++];
    memset(object, 0, offsetof(sync_object, released));
    object->released.width = object->pending.width = 0;
    object->address = address;
    object->kind = kind;
    object->number = ++objects.of_kind[kind];
    memcpy(address, &handle, sizeof handle);
    return object;
}

static uint32_t handle_at(const void *address, object_kind kind)
{
    uint32_t handle;
    lifetime_check((uintptr_t)address, sizeof handle, words[kind].use);
    memcpy(&handle, address, sizeof handle);
    return handle;
}

static sync_object *object_of(uint32_t handle, object_kind kind)
{
    uint32_t index = handle - FIRST_HANDLE;
    return index < objects.count && objects.all[index].kind == kind ? &objects.all[index] : NULL;
}

static void expect_no_waiter(const sync_object *object, const char *verb)
{
    bit_set waiters = waiters_on(object);
    if (waiters)
        fault(FINDING_MISUSE, "%s %s %s %u while %s waits on it", thread_name(current), verb,
              object_kind_name(object), object->number, thread_name_of_slot(lowest(waiters)));
}

sync_object *object_create(void *address, object_kind kind)
{
    step(address);
    const sync_object *old = object_of(handle_at(address, kind), kind);
    if (old && old->address == address)
        expect_no_waiter(old, "initialises");
    return add_object(address, kind);
}

static void expect_not_destroyed(const sync_object *object)
{
    if (UNLIKELY(object->destroyed_at))
        fault(FINDING_MISUSE, "%s uses %s %u, which was destroyed at @0x%" PRIxPTR,
              thread_name(current), object_kind_name(object), object->number, object->destroyed_at);
}

/* The object is a static initialiser, or has moved, as realloc moves it. glibc allows both. */
OUT_OF_LINE static sync_object *adopt(void *address, object_kind kind, uint32_t handle)
{
    const sync_object *original = object_of(handle, kind);
    if (!original && handle != 0)
        fault(FINDING_MISUSE, "%s uses a %s that is not initialised, or has been overwritten",
              thread_name(current), words[kind].name);
    sync_object *object = add_object(address, kind);
    if (original) {
        object->setting = original->setting;
        object->count = original->count;
        object->owner = original->owner;
    } else if (kind == OBJECT_MUTEX) {
        object->setting = ((pthread_mutex_t *)address)->__data.__kind;
    }
    return object;
}

sync_object *object_use(void *address, object_kind kind)
{
    step(address);
    uint32_t handle = handle_at(address, kind);
    sync_object *object = object_of(handle, kind);
    if (UNLIKELY(!object || object->address != address))
        return adopt(address, kind, handle);
    expect_not_destroyed(object);
    return object;
}

void object_recheck(const sync_object *object)
{
    handle_at(object->address, object->kind);
    expect_not_destroyed(object);
}

int object_destroy(void *address, object_kind kind)
{
    sync_object *object = object_use(address, kind);
    TELL(STORY_DETAIL, "destroys %s %u", object_kind_name(object), object->number);
    if (kind <= OBJECT_RWLOCK && object->count > 0)
        fault(FINDING_MISUSE, "%s destroys %s %u while %s holds it", thread_name(current),
              object_kind_name(object), object->number,
              object->owner ? thread_name(object->owner) : "a reader");
    expect_no_waiter(object, "destroys");
    object->destroyed_at = current->site;
    return 0;
}

wake_cause object_wait(sync_object *object, int64_t deadline, bool cancellable)
{
    return block_on(&(blocker){.object = object,
                               .deadline = deadline,
                               .what = words[object->kind].wait,
                               .number = object->number,
                               .owner = object->kind <= OBJECT_RWLOCK ? &object->owner : NULL,
                               .cancellable = cancellable});
}
