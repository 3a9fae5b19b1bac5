/* The events of a Chrome trace that bear on tasks. */
#ifndef HARNESS_ADVISE_CHROME_EVENTS_H
#define HARNESS_ADVISE_CHROME_EVENTS_H

#include "support/error.h"

#include <stdint.h>

#define UNKNOWN_NS (-1)

typedef struct chrome_event {
    int64_t at_ns;
    int64_t length_ns; /* of 'X' */
    int64_t cpu_ns;    /* of 'X', its CPU time; of 'B' and 'E', the thread's; or UNKNOWN_NS */
    uint32_t thread;   /* numbered from 0 */
    uint32_t flow;     /* likewise */
    int32_t priority;
    /* Of a slice: 'X', 'B' or 'E'. Of a flow: 's' starts it and 't' passes it on; 'e' ends it in
     * the slice around it, and 'f' in the next slice. One flow may end in several slices. */
    char phase;
} chrome_event;

/* Appends to two arrays of chrome_event, in the file's order. */
gboolean chrome_events_read(const char *text, size_t length, GArray *slices, GArray *flows,
                            GError **error);

#endif
