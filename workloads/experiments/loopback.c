#include "experiments/loopback.h"

#include <errno.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

static void *echo(void *arg)
{
    const loopback *self = arg;
    char byte;
    while (TEMP_FAILURE_RETRY(read(self->served, &byte, 1)) == 1 &&
           send(self->served, &byte, 1, MSG_NOSIGNAL) == 1)
        continue;
    return NULL;
}

static int new_socket(void) { return socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0); }

/* The kernel picks the port, which is closed again once we have connected. Returns errno, or 0. */
static int connect_to_self(loopback *self)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr *generic = (struct sockaddr *)&address;
    socklen_t length = sizeof address;
    int listener = new_socket();
    if (listener < 0)
        return errno;
    bool connected = bind(listener, generic, length) == 0 && listen(listener, 1) == 0 &&
                     getsockname(listener, generic, &length) == 0 &&
                     (self->client = new_socket()) >= 0 &&
                     connect(self->client, generic, length) == 0 &&
                     (self->served = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;
    int cause = connected ? 0 : errno;
    close(listener);
    return cause;
}

static void close_sockets(const loopback *self)
{
    if (self->client >= 0)
        close(self->client);
    if (self->served >= 0)
        close(self->served);
}

bool loopback_start(loopback *self)
{
    *self = (loopback){.client = -1, .served = -1};
    int cause = connect_to_self(self);
    if (cause == 0)
        cause = pthread_create(&self->server, NULL, echo, self);
    self->running = cause == 0;
    if (!self->running)
        close_sockets(self);
    errno = cause;
    return self->running;
}

void loopback_stop(loopback *self)
{
    if (!self->running)
        return;
    shutdown(self->served, SHUT_RDWR);
    pthread_join(self->server, NULL);
    close_sockets(self);
    self->running = false;
}
