#include "support/interrupt.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t received;

static void note(int signal_number) { received = signal_number; }

static void defer(int signal_number)
{
    struct sigaction action;
    sigaction(signal_number, NULL, &action);
    if (action.sa_handler == SIG_IGN) /* as under nohup */
        return;
    action = (struct sigaction){.sa_handler = note, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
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
        raise(received);
}
