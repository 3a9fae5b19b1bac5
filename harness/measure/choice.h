/* The pools and workloads that there are, and what the items of a LIST choose among them. */
#ifndef HARNESS_MEASURE_CHOICE_H
#define HARNESS_MEASURE_CHOICE_H

#include "support/files.h"

#include <poolbench/backend.h>

/* A pool or a workload with its options, checked. Counted by reference, and never changed. */
typedef struct choice {
    char *name;     /* "elastic" */
    char *options;  /* as the user gave them, "max=5:core=2"; "" for none */
    char *settings; /* every option, defaults too, in one spelling: equal settings, equal text */
    char *label;    /* for people: "elastic:max=5:core=2" */

    /* Of a pool. */
    char *plugin;  /* NULL for a built-in design; a relative path starts in runtime/ */
    char *version; /* of the library behind an adapter, or NULL */
    /* "wait_idle", "join", "for" and "enter", each "native" or "generic". */
    json_t *operations;
    bool promises_vary; /* with the options and the workers */
    pb_promises promises;
} choice;

choice *choice_ref(const choice *chosen);
void choice_unref(choice *chosen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(choice, choice_unref)

bool choice_equal(const choice *a, const choice *b); /* by name, plug-in and settings */

/* The names of the built-in designs, the default first, and then of the peers that are built. */
char **pool_names(void);
char **workload_names(void);

/* The peers that are not built, each with how to get it: {name: text}. */
json_t *missing_peers(void);

/* "name" or "name:options", in any letter case. `own` is the plug-in of --source, or NULL; its name
 * hides ours. An unknown name or a bad option is bad input, with the nearest valid name. */
choice *choose_pool(const char *item, const char *own, GError **error);

/* The pool in a plug-in, which a child describes. `options` may be NULL. */
choice *choose_plugin(const char *plugin, const char *options, GError **error);

choice *choose_workload(const char *item, GError **error);

/* What the pool promises on that many workers. Options that do not suit them are bad input. */
gboolean pool_promises(const choice *pool, unsigned workers, pb_promises *promises, GError **error);

/* For `list`: {name, summary, version, options: [{name, default, range, help}]}. */
json_t *describe_pool(const char *name, const char *own, GError **error);

json_t *choice_to_json(const choice *chosen);
choice *choice_from_json(const json_t *stored); /* NULL if it is malformed */

#endif
