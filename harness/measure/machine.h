/* The machine and the build that a run was made with. */
#ifndef HARNESS_MEASURE_MACHINE_H
#define HARNESS_MEASURE_MACHINE_H

#include "source/source.h"
#include "support/files.h"

#include <stdbool.h>

/* No text is NULL. */
typedef struct machine {
    char *host, *cpu, *architecture, *kernel, *system;
    char *governor;          /* of the CPU frequency; "" if there is none */
    char *compiler, *flags;  /* that built poolbench */
    char *version, *commit;  /* of poolbench */
    char *benchmark_version; /* of Google Benchmark */
    char *environment; /* variables that tune the peers and malloc: "OMP_WAIT_POLICY=active" */
    char *source;      /* the --source options and their compiler; "" without them */
    unsigned cpus, usable_cpus, memory_mib;
    double load; /* the one-minute average as the run began */
} machine;

machine *machine_here(void);
void machine_free(machine *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(machine, machine_free)

/* Sets `source`. It fails if the compiler does not run. */
gboolean machine_record_source(machine *self, const source_options *source, GError **error);

/* For display: [[title, text], ...], without what is empty. */
json_t *machine_facts(const machine *self);

/* A line for each difference that can move a timing: "compiler: GNU 12.2.0 and Clang 14.0.6".
 * Empty for like machines, whatever their host names and commits. */
char **machine_differences(const machine *a, const machine *b);

json_t *machine_to_json(const machine *self);
machine *machine_from_json(const json_t *stored); /* NULL if it is malformed */

#endif
