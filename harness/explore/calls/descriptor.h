/* eventfds and pipes. They exist only in the model, under numbers that no real descriptor has. */
#ifndef HARNESS_EXPLORE_CALLS_DESCRIPTOR_H
#define HARNESS_EXPLORE_CALLS_DESCRIPTOR_H

#include "explore/calls/wait.h"

void descriptors_reserve(void);
void descriptors_reset(void);

bool descriptor_is_modelled(int number);

/* The POLL flags that hold for it now. */
short descriptor_events(int number);

/* Waits for any change to any descriptor. Returns 0, EINTR or ETIMEDOUT. */
int descriptors_await(int64_t deadline, const char *what);

#endif
