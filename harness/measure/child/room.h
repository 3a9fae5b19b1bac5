/* Asks the machine for threads and memory with no pool in the way, to tell whose fault a fault is.
 */
#ifndef HARNESS_MEASURE_CHILD_ROOM_H
#define HARNESS_MEASURE_CHILD_ROOM_H

#include <jansson.h>

/* {} if the process can have that many more threads at once, and then that much address space; else
 * {error}. It gives neither back. */
json_t *room_check(unsigned threads, double bytes);

#endif
