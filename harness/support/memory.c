#include "support/memory.h"

#include "support/error.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <unistd.h>

static _Noreturn void exit_out_of_memory(void)
{
    static const char message[] = "poolbench: out of memory\n";
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_UNCHECKED);
}

static void on_fatal_error(const char *domain, GLogLevelFlags level, const char *message,
                           void *data)
{
    if (strstr(message, "allocate"))
        exit_out_of_memory();
    g_log_default_handler(domain, level, message, data);
}

/* GLib aborts when it has no memory even to log the error. */
static void on_abort(int signal_number)
{
    if (errno == ENOMEM)
        exit_out_of_memory();
    raise(signal_number);
}

void memory_exit_when_out(void)
{
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      on_fatal_error, NULL);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort, .sa_flags = (int)SA_RESETHAND},
              NULL);
    /* With malloc, a value that does not fit would silently be left out of its object. */
    json_set_alloc_funcs(g_malloc, g_free);
}
