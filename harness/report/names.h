/* Numbers names in the order in which they are first met. */
#ifndef HARNESS_REPORT_NAMES_H
#define HARNESS_REPORT_NAMES_H

#include <glib.h>

typedef struct names {
    GPtrArray *in_order;
    GHashTable *numbers;
} names;

names *names_new(void);
void names_free(names *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(names, names_free)

/* Adds a copy of the name if it is new. The first is 0. */
guint names_number(names *self, const char *name);

/* Whether the name was new. */
gboolean names_add(names *self, const char *name);

static inline guint names_count(const names *self) { return self->in_order->len; }
static inline const char *names_at(const names *self, guint n) { return self->in_order->pdata[n]; }

#endif
