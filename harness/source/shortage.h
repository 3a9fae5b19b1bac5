/* Tells the machine's failures from the pool's, so that a full disk is no compile error. */
#ifndef HARNESS_SOURCE_SHORTAGE_H
#define HARNESS_SOURCE_SHORTAGE_H

#include <glib.h>

/* The cause, if what a compiler or linker said in English blames the machine; else NULL. */
const char *shortage_behind(const char *complaint);

/* Whether `ulimit -v` or `ulimit -d` is set. */
gboolean memory_is_capped(void);

#endif
