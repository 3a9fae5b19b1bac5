/* The supervisor's side of `explore`: how its child is built, and which pools it cannot check. */
#include "verify/engine.h"

#include <glib.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The calls of libc that can wait for another thread, and have no model in calls/. */
static bool cannot_model(const char *function)
{
    return g_strv_contains(LIST("accept", "accept4", "aio_suspend", "epoll_pwait", "epoll_pwait2",
                                "epoll_wait", "flock", "flockfile", "lockf", "mq_receive",
                                "mq_send", "mq_timedreceive", "mq_timedsend", "msgrcv", "msgsnd",
                                "pause", "readv", "recv", "recvfrom", "recvmmsg", "recvmsg",
                                "semop", "semtimedop", "sigpause", "sigsuspend", "sigtimedwait",
                                "sigwait", "sigwaitinfo", "splice", "vmsplice", "wait", "waitid",
                                "waitpid", "writev", "__pthread_register_cancel_defer"),
                           function);
}

const engine explore_engine = {
    .name = "explore",
    .share = 60,
    /* Inlined, the builtins would access memory with no hook. With exceptions, clean-up handlers
     * would need unwinding. */
    .instrument = LIST("-fsanitize=thread", "-fno-exceptions", "-fno-builtin-memcpy",
                       "-fno-builtin-memmove", "-fno-builtin-memset"),
    .instrument_gcc = LIST("--param=tsan-distinguish-volatile=1",
                           "--param=tsan-instrument-func-entry-exit=0", "-Wno-tsan"),
    .instrument_clang = LIST("-mllvm", "-tsan-distinguish-volatile", "-mllvm",
                             "-tsan-instrument-func-entry-exit=0", "-Wno-atomic-alignment"),
    .folders = LIST("explore/start"),
    .library = "explore/libexplore.so",
    .prelude = "explore/prelude.h",
    .link = LIST("-Wl,-z,now"),
    .needs_source = true,
    .cannot_model = cannot_model,
};
