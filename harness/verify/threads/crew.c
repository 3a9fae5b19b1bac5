/* The register of threads: who started each, what it waits for, and whether it was joined. */
#include "verify/threads/threads.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define MOST_MEMBERS 6000

_Thread_local member *crew_self;
atomic_bool in_forked_child;
const char crew_awaited_ends[] = "the pool's threads to end";

static member members[MOST_MEMBERS];
static atomic_uint size; /* no member from here on is in use */
static unsigned started[MEMBER_POOL + 1];
static atomic_flag lock = ATOMIC_FLAG_INIT;

unsigned crew_size(void) { return size; }
member *crew_member(unsigned index) { return &members[index]; }

/* By the kernel's word, so that the destructors of its thread-local data have run. */
bool member_is_alive(member *thread)
{
    return thread->role != MEMBER_FREE &&
           (!thread->tid || system_call(SYS_tgkill, getpid(), thread->tid, 0) == 0);
}

void member_name(const member *thread, char name[static 32])
{
    if (!thread || thread == members)
        snprintf(name, 32, "%s", thread ? "main" : "a library's thread");
    else
        snprintf(name, 32, "%s %u", thread->role == MEMBER_POOL ? "worker" : "client",
                 thread->number);
}

size_t crew_backtrace(const void *frame, uintptr_t frames[static CREW_FRAMES])
{
    /* A frame holds its caller's frame and then the return address, on x86-64 and AArch64. */
    const uintptr_t *link = frame, *top = crew_self ? crew_self->stack_top : NULL;
    size_t count = 0;
    while (count < CREW_FRAMES) {
        frames[count++] = link[1];
        if (link[0] <= (uintptr_t)link || link[0] >= (uintptr_t)top || link[0] % sizeof *link)
            break;
        link = (const uintptr_t *)link[0];
    }
    return count;
}

void wait_begins(const char *what, bool ends_by_itself, const void *frame)
{
    member *self = crew_self;
    if (!self)
        return;
    uintptr_t frames[CREW_FRAMES];
    size_t count = crew_backtrace(frame, frames);
    /* Relaxed: the store to `waits_for` publishes these. */
    for (size_t i = 0; i < CREW_FRAMES; i++)
        atomic_store_explicit(&self->frames[i], i < count ? frames[i] : 0, memory_order_relaxed);
    atomic_store_explicit(&self->wait_ends, ends_by_itself, memory_order_relaxed);
    atomic_store_explicit(&self->waits, self->waits + 1, memory_order_relaxed);
    atomic_store_explicit(&self->waits_for, what, memory_order_release);
}

void wait_is_over(void)
{
    /* Relaxed, pairing with nothing: the watchdog also asks the kernel. */
    if (crew_self)
        atomic_store_explicit(&crew_self->waits_for, NULL, memory_order_relaxed);
}

static member *find_free_member(void)
{
    static unsigned cursor;
    if (size < MOST_MEMBERS)
        return &members[size++];
    for (unsigned tries = 0; tries < MOST_MEMBERS; tries++) {
        member *thread = &members[cursor++ % MOST_MEMBERS];
        if (thread->role == MEMBER_FREE || (thread->released && !member_is_alive(thread)))
            return thread;
    }
    protocol_unchecked("the pool has more threads at once than this engine can follow");
}

static member *enrol(member_role role, bool is_detached)
{
    if (!in_forked_child)
        spin_lock(&lock);
    member *thread = find_free_member();
    thread->tid = 0;
    thread->handle = 0;
    thread->waits_for = NULL;
    thread->frames[0] = 0;
    thread->released = is_detached;
    thread->number = started[role]++ + (role == MEMBER_POOL);
    thread->role = role;
    spin_unlock(&lock);
    return thread;
}

static void take_place(member *self, const void *frame)
{
    self->stack_top = frame;
    self->handle = pthread_self();
    self->tid = (int)system_call(SYS_gettid);
    crew_self = self;
}

void crew_adopt_main(const void *frame) { take_place(enrol(MEMBER_SCENARIO, true), frame); }

static void *start_member(void *arg)
{
    member *self = arg;
    take_place(self, HERE);
    void *own_arg = self->arg;
    self->arg = NULL; /* or it would keep a leaked block reachable */
    jitter();
    return self->body(own_arg);
}

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

void lack_threads(void)
{
    protocol_unchecked("a thread could not be started; is there a limit on threads or memory?");
}

pthread_t start_bystander(void *(*body)(void *), void *arg)
{
    pthread_t handle;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 16 << 20);
    if (__real_pthread_create(&handle, &attributes, body, arg) != 0)
        lack_threads();
    return handle;
}

static int launch(member *thread, pthread_t *handle, const pthread_attr_t *attributes)
{
    int error = __real_pthread_create(handle, attributes, start_member, thread);
    if (error == EAGAIN)
        lack_threads();
    if (error)
        thread->role = MEMBER_FREE;
    return error;
}

WRAP(int, pthread_create,
     (pthread_t * handle, const pthread_attr_t *attributes, void *(*body)(void *), void *arg))
{
    if (call_must_fail(CALL_START_THREAD))
        return EAGAIN;
    int state = PTHREAD_CREATE_JOINABLE;
    if (attributes)
        pthread_attr_getdetachstate(attributes, &state);
    member *thread = enrol(MEMBER_POOL, state == PTHREAD_CREATE_DETACHED);
    thread->started_at = CALLER;
    thread->body = body;
    thread->arg = arg;
    int error = launch(thread, handle, attributes);
    jitter();
    return error;
}

/* A thread records its own handle as it starts, so this may have to wait for it. */
static member *find_joinable(pthread_t handle)
{
    for (bool is_any_starting = true; is_any_starting; nap(20)) {
        is_any_starting = false;
        for (unsigned i = size; i--;) {
            member *thread = &members[i];
            if (thread->role == MEMBER_FREE || thread->released)
                continue;
            pthread_t own = thread->handle;
            if (own == handle)
                return thread;
            is_any_starting |= !own && !in_forked_child;
        }
    }
    return NULL;
}

static void release(pthread_t handle, const char *misuse, const void *frame)
{
    member *thread = find_joinable(handle);
    if (!thread || atomic_exchange(&thread->released, true))
        run_fails_at(FINDING_MISUSE, misuse, frame);
}

WRAP(int, pthread_join, (pthread_t handle, void **result))
{
    member *thread = in_forked_child ? find_joinable(handle) : NULL;
    if (in_forked_child && !(thread && member_is_alive(thread)))
        run_fails_at(FINDING_MISUSE, "a forked child joins a thread that only its parent has",
                     HERE);
    if (pthread_equal(handle, pthread_self()))
        return EDEADLK;
    jitter();
    release(handle, "a thread is joined that was joined, detached or never started", HERE);
    wait_begins("a thread to end", false, HERE);
    int error = __real_pthread_join(handle, result);
    wait_is_over();
    return error;
}

WRAP(int, pthread_detach, (pthread_t handle))
{
    release(handle, "a thread is detached that was joined, detached or never started", HERE);
    return __real_pthread_detach(handle);
}

static int note_attempt_to_join(member *thread, int error)
{
    if (thread && !error)
        thread->released = true;
    return error;
}

WRAP(int, pthread_tryjoin_np, (pthread_t handle, void **result))
{
    member *thread = find_joinable(handle);
    return note_attempt_to_join(thread, __real_pthread_tryjoin_np(handle, result));
}

WRAP(int, pthread_timedjoin_np, (pthread_t handle, void **result, const struct timespec *until))
{
    member *thread = find_joinable(handle);
    return note_attempt_to_join(thread, __real_pthread_timedjoin_np(handle, result, until));
}

struct engine_thread {
    pthread_t handle;
    void (*body)(void *);
    void *arg;
};

static void *start_client(void *arg)
{
    engine_thread *client = arg;
    client->body(client->arg);
    return NULL;
}

engine_thread *engine_start_thread(void (*body)(void *), void *arg)
{
    static engine_thread clients[8];
    static unsigned count;
    engine_thread *client = &clients[count++ % 8];
    client->body = body;
    client->arg = arg;
    member *thread = enrol(MEMBER_SCENARIO, false);
    thread->body = start_client;
    thread->arg = client;
    launch(thread, &client->handle, NULL);
    return client;
}

void engine_join_thread(engine_thread *client) { __wrap_pthread_join(client->handle, NULL); }

void crew_check_leftovers(void)
{
    wait_begins(crew_awaited_ends, false, HERE);
    for (unsigned i = 1; i < size; i++)
        for (long pause = 20; member_is_alive(&members[i]); pause += pause < 5000 ? pause : 0)
            nap(pause);
    wait_is_over();
    for (unsigned i = 1; i < size; i++) {
        if (members[i].role == MEMBER_FREE || members[i].released)
            continue;
        char message[128];
        snprintf(message, sizeof message,
                 "the thread started at @%#lx was neither joined nor detached",
                 (unsigned long)members[i].started_at);
        run_fails(FINDING_LEAK, 0, message);
        run_ends();
    }
    spin_lock(&lock);
    size = started[MEMBER_SCENARIO] = 1;
    started[MEMBER_POOL] = 0;
    spin_unlock(&lock);
}
