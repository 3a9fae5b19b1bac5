#ifndef HARNESS_SUPPORT_MEMORY_H
#define HARNESS_SUPPORT_MEMORY_H

/* From now on an allocation that fails, in GLib or in Jansson, ends the program with a message and
 * EXIT_UNCHECKED. Call it before any use of Jansson. */
void memory_exit_when_out(void);

#endif
