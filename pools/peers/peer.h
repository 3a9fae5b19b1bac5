/* What the adapters share. They link nothing of poolbench, so it is all inline. */
#ifndef PB_PEERS_PEER_H
#define PB_PEERS_PEER_H

#include <poolbench/backend.h>

#include <pthread.h>

/* A plug-in's thread-local variables otherwise cost a call at each use. */
#define PEER_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/* The size of a loop's pieces, for libraries that must be told: enough pieces to even out uneven
 * work, and no more. */
static inline size_t peer_piece_size(size_t count, size_t grain, size_t workers)
{
    size_t even_share = count / (16 * workers) + 1;
    return grain > even_share ? grain : even_share;
}

/* Sets the stack size of threads that ask for none, for libraries that cannot be told. Returns the
 * old size, to be set again. 0 changes nothing. */
static inline size_t peer_set_default_stack(size_t size)
{
    pthread_attr_t attributes;
    if (size == 0 || pthread_getattr_default_np(&attributes) != 0)
        return 0;
    size_t old_size = 0;
    pthread_attr_getstacksize(&attributes, &old_size);
    pthread_attr_setstacksize(&attributes, size);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
    return old_size;
}

#endif
