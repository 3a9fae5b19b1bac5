#include "support/interrupt.h"

#include <signal.h>
#include <stddef.h>
#include <time.h>

/* timeout(1) and the like signal both the process and its group, which is still one request. */
enum { ECHO_SECONDS = 1 };

static volatile sig_atomic_t received, received_at;

static void die_by(int signal_number)
{
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void note(int signal_number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!received) {
        received_at = (sig_atomic_t)now.tv_sec;
        received = signal_number;
    } else if (now.tv_sec - received_at > ECHO_SECONDS) {
        die_by(signal_number);
    }
}

static void defer(int signal_number)
{
    struct sigaction action;
    sigaction(signal_number, NULL, &action);
    if (action.sa_handler == SIG_IGN) /* as under nohup */
        return;
    action = (struct sigaction){.sa_handler = note, .sa_flags = SA_RESTART};
    sigaction(signal_number, &action, NULL);
}

void interrupt_defer(void)
{
    defer(SIGINT);
    defer(SIGTERM);
    defer(SIGHUP);
}

bool interrupted(void) { return received != 0; }

void interrupt_deliver(void)
{
    if (received)
        die_by(received);
}
