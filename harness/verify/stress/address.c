/* The stress engine's own part: AddressSanitizer, and fork. */
#include "verify/scenarios/payload.h"
#include "verify/threads/threads.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void __asan_load1(const void *address);
int __sanitizer_get_ownership(const void *address);

static void write_after_free(void)
{
    payload *volatile data = malloc(sizeof *data);
    free(data);
    task_writes_result(data, 1);
}

static bool is_allocated(const void *address) { return __sanitizer_get_ownership(address); }

const sanitizer the_sanitizer = {.offers = NEEDS_FORK,
                                 .finds_leaks = true,
                                 .canary = write_after_free,
                                 .touch = __asan_load1,
                                 .is_allocated = is_allocated};

int __interceptor_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

/* A prebuilt library's calls pass the wrappers by, but arrive here. */
int pthread_create(pthread_t *newthread, const pthread_attr_t *attr, void *(*start_routine)(void *),
                   void *arg)
{
    int error = __interceptor_pthread_create(newthread, attr, start_routine, arg);
    if (error == EAGAIN)
        lack_threads();
    return error;
}

/* A thread that starts or ends holds locks of the sanitizer's, which a child would inherit. */
static void let_threads_settle(void)
{
    for (unsigned i = 1; i < crew_size(); i++) {
        member *thread = crew_member(i);
        for (int tries = 0; member_is_alive(thread) && !thread->waits_for && tries < 50; tries++)
            nap(thread->frames[0] ? 50 : 2000);
    }
}

void engine_fork_and_exit(void)
{
    let_threads_settle();
    pid_t child = fork();
    if (child < 0)
        protocol_unchecked("fork failed; is there a limit on processes or memory?");
    if (child == 0)
        exit(EXIT_SUCCESS);
    int status = 0;
    wait_begins("its forked child to exit", true, HERE);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    wait_is_over();
    if (status != 0)
        engine_broken(0, "a forked child crashed in exit");
}

static void enter_child(void) { in_forked_child = true; }

/* First, so that it runs before any fork handler of the pool's. */
__attribute__((constructor(101))) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, enter_child);
}
