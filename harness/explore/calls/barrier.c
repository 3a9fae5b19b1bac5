/* Barriers, and once flags: the two ways for threads to wait until a moment has passed. */
#include "explore/calls/object.h"
#include "explore/calls/wait.h"
#include "explore/core/choice.h"
#include "explore/core/scheduler.h"
#include "explore/core/story.h"

static int create_barrier(void *address, const void *attributes, unsigned size)
{
    (void)attributes;
    if (size == 0)
        return EINVAL;
    object_create(address, OBJECT_BARRIER)->setting = (int)size;
    return 0;
}

/* The last to arrive does all the work, since the barrier may be gone before the others run. Any
 * one of them may be the serial thread. */
static int arrive(void *address)
{
    static unsigned serial_of[MAX_THREADS];
    blocking_call_reached();
    sync_object *barrier = object_use(address, OBJECT_BARRIER);
    release_to(&barrier->pending);
    if (++barrier->count != (unsigned)barrier->setting) {
        object_wait(barrier, NO_DEADLINE, false);
    } else {
        TELL(STORY_EVENT, "is the last to reach barrier %u", barrier->number);
        bit_set party = waiters_on(barrier) | bit(current->id);
        unsigned serial = choose(CHOICE_WAITER, party, current->id);
        while (party) {
            unsigned id = take_lowest(&party);
            clock_join(&threads.slots[id].clock, &barrier->pending);
            serial_of[id] = serial;
        }
        barrier->count = barrier->pending.width = 0;
        wake_all(barrier);
    }
    return serial_of[current->id] == current->id ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

static int run_once(void *address, void (*routine)(void))
{
    sync_object *once = object_use(address, OBJECT_ONCE);
    while (once->owner)
        object_wait(once, NO_DEADLINE, false);
    if (once->count == 0) {
        once->owner = current;
        routine();
        once->owner = NULL;
        once->count = 1;
        release_to(&once->released);
        wake_all(once);
    }
    acquire_from(&once->released);
    return 0;
}

MODEL(int, pthread_barrier_init, (void *barrier, const void *attributes, unsigned size),
      create_barrier(barrier, attributes, size))
MODEL(int, pthread_barrier_destroy, (void *barrier), object_destroy(barrier, OBJECT_BARRIER))
MODEL(int, pthread_barrier_wait, (void *barrier), arrive(barrier))
MODEL(int, pthread_once, (void *once, void (*routine)(void)), run_once(once, routine))
EXPORT_ALIAS(__wrap_call_once, __wrap_pthread_once);
