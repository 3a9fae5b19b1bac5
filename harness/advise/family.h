/* Turns the ids and parents of a CSV trace into indices, and checks that they form trees. */
#ifndef HARNESS_ADVISE_FAMILY_H
#define HARNESS_ADVISE_FAMILY_H

#include "advise/header.h"
#include "advise/trace.h"

typedef struct family family;

family *family_new(void);
void family_free(family *self);

/* Once for each task, in order. Either text may be empty, and may be changed. */
void family_add(family *self, size_t line, char *id, char *parent);

gboolean family_link(const family *self, const csv_header *header, trace *tasks, GError **error);

#endif
