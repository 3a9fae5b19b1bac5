#include "explore/core/thread.h"

#include "explore/core/outcome.h"
#include "explore/core/scheduler.h"
#include "explore/core/story.h"

#include <errno.h>
#include <limits.h>
#include <setjmp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

/* A thread that takes over a slot counts as the sequel of the one before, which can hide a race
 * between the two, and can never make one up. So only long schedules do it. */
#define SLOTS_BEFORE_REUSE 24

thread_table threads;
thread *current = &threads.slots[0];
void (*key_destructors[MAX_KEYS])(void *);

void threads_reset(void)
{
    threads.slots_used = threads.started = threads.started_by_pool = 0;
    threads.alone = true;
    memset(key_destructors, 0, sizeof key_destructors);
}

static void run_body(void)
{
    thread *self = current;
    errno = 0;
    thread_exit(self->c11_body ? (void *)(intptr_t)self->c11_body(self->argument)
                               : self->body(self->argument));
}

static thread *take_slot(void)
{
    if (threads.slots_used >= SLOTS_BEFORE_REUSE)
        for (thread *old = threads.slots; old < threads.slots + threads.slots_used; old++)
            if (old->ended && (old->detached || old->joined))
                return old;
    if (threads.slots_used == MAX_THREADS)
        abandon("it has more than %d threads at once", MAX_THREADS);
    thread *fresh = &threads.slots[threads.slots_used];
    fresh->id = threads.slots_used++;
    fresh->choices = 0;
    memset(&fresh->clock, 0, sizeof fresh->clock);
    fresh->clock.width = clock_width_for(fresh->id);
    return fresh;
}

thread *thread_start(void *(*body)(void *), void *argument, bool of_pool)
{
    thread *child = take_slot();
    memset(&child->site, 0, offsetof(thread, clock) - offsetof(thread, site));
    child->at_release_fence.width = child->for_acquire_fence.width = 0;
    child->serial = threads.started++;
    child->number = of_pool ? ++threads.started_by_pool : child->serial - threads.started_by_pool;
    child->of_pool = of_pool;
    child->body = body;
    child->argument = argument;
    if (child->serial > 0) {
        threads.alone = false;
        child->started_at = current->site;
        child->blocked_signals = current->blocked_signals;
        release_to(&child->clock);
        TELL(STORY_DETAIL, "starts %s", thread_name(child));
    }
    thread_tick(child);
    fiber_start(&child->fiber, child->id, run_body);
    scheduler_admit(child);
    return child;
}

static void destroy_key_values(thread *self)
{
    bool again = true;
    for (int round = 0; again && round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
        again = false;
        for (unsigned key = 0; key < MAX_KEYS; key++) {
            void *value = self->key_values[key];
            if (value && key_destructors[key]) {
                self->key_values[key] = NULL;
                key_destructors[key](value);
                again = true;
            }
        }
    }
}

void thread_exit(void *result)
{
    thread *self = current;
    self->result = result;
    self->cancel_disabled = true;
    __pthread_unwind_buf_t *handler = self->cleanup;
    if (handler) {
        /* pthread_cleanup_push runs its handler, and comes back through __pthread_unwind_next. */
        self->cleanup = handler->__pad[0];
        longjmp((struct __jmp_buf_tag *)(void *)handler->__cancel_jmp_buf, 1);
    }
    destroy_key_values(self);
    self->site = 0;
    NOTE_FRAME(self);
    step(self);
    TELL(STORY_EVENT, "ends");
    self->ended = true;
    wake_all(self);
    wake_all(&threads);
    scheduler_retire();
}

bool thread_join(thread *other, int64_t deadline)
{
    while (!other->ended) {
        blocker end = {.object = other,
                       .deadline = deadline,
                       .what = other->of_pool ? "the end of worker" : "the end of client",
                       .number = other->number,
                       .cancellable = true};
        if (block_on(&end) == WAKE_TIMED_OUT)
            return false;
        thread_test_cancel();
    }
    acquire_from(&other->clock);
    other->joined = true;
    return true;
}

void thread_test_cancel(void)
{
    if (current->cancel_requested && !current->cancel_disabled) {
        TELL(STORY_EVENT, "is cancelled");
        thread_exit(PTHREAD_CANCELED);
    }
}

const char *thread_name(const thread *named)
{
    static char names[4][24];
    static unsigned next;
    if (named->serial == 0)
        return "main";
    char *name = names[next++ % 4];
    snprintf(name, sizeof names[0], "%s %u", named->of_pool ? "worker" : "client", named->number);
    return name;
}

const char *thread_name_of_slot(unsigned id) { return thread_name(&threads.slots[id]); }

const char *thread_names(bit_set slots)
{
    static char names[MAX_THREADS * 32];
    char *end = names;
    while (slots) {
        const char *name = thread_name_of_slot(take_lowest(&slots));
        end = stpcpy(stpcpy(end, end == names ? "" : slots ? ", " : " and "), name);
    }
    return end == names ? "no thread" : names;
}
