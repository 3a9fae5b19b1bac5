/* The table of engines, and the two that run on real threads. */
#include "verify/engine.h"

#include "source/compiler.h"

/* The supervisor turns addresses into lines itself, so no symbolizer need be installed. */
#define SANITIZER_OPTIONS                                                                          \
    "symbolize=0:stack_trace_format='#%n %p':color=never:halt_on_error=1:handle_abort=1:"          \
    "handle_sigill=1:allocator_may_return_null=1:"

const engine stress_engine = {
    .name = "stress",
    .share = 16,
    .instrument = WORDS("-fsanitize=address", "-fsanitize-coverage=trace-pc"),
    .folders = WORDS("verify/threads", "verify/stress"),
    .link = WORDS("-fsanitize=address"),
    .sanitizer_options = "ASAN_OPTIONS=" SANITIZER_OPTIONS "detect_leaks=0:malloc_context_size=10:"
                         "detect_stack_use_after_return=1:max_uar_stack_size_log=16:"
                         "quarantine_size_mb=16:verify_asan_link_order=0",
};

/* These switch stacks or order threads where ThreadSanitizer does not look. */
static bool tsan_cannot_model(const char *function)
{
    return g_strv_contains(WORDS("swapcontext", "setcontext", "clone", "semop", "semtimedop",
                                 "msgrcv", "mq_receive", "mq_timedreceive"),
                           function);
}

/* An order of locks that could deadlock is for the other engines to prove; leaks are theirs too. */
const engine tsan_engine = {
    .name = "tsan",
    .share = 14,
    .instrument = WORDS("-fsanitize=thread", "-fsanitize-coverage=trace-pc"),
    .folders = WORDS("verify/threads", "verify/tsan"),
    .link = WORDS("-fsanitize=thread"),
    .needs_source = true,
    .cannot_model = tsan_cannot_model,
    .fence_folder = "verify/fences",
    .workload_folder = "verify/workloads",
    .sanitizer_options = "TSAN_OPTIONS=" SANITIZER_OPTIONS "detect_deadlocks=0:"
                         "report_thread_leaks=0:report_signal_unsafe=0:atexit_sleep_ms=0",
};

/* The engine whose findings replay exactly goes first. */
const engine *const all_engines[] = {&explore_engine, &tsan_engine, &stress_engine, NULL};

const engine *engine_named(const char *name)
{
    for (size_t i = 0; i < ENGINE_COUNT; i++)
        if (g_ascii_strcasecmp(all_engines[i]->name, name) == 0)
            return all_engines[i];
    return NULL;
}
