/* A suite file, read and checked. Reading it needs no pool. */
#ifndef HARNESS_SUITE_DEFINITION_H
#define HARNESS_SUITE_DEFINITION_H

#include "suite/metric.h"
#include "suite/section.h"

enum { SUITE_MOST_BYTES = 64 << 10 };

/* Every pool on every workload, at every step, with every number of workers. */
typedef struct sweep {
    const section *source;
    char **pools, **workloads, **workers; /* as written; a pool may be a name from [pools] */
    GPtrArray *steps; /* of text to put after a workload, ":grain=1us"; one "" if nothing varies */
    char *varied;     /* the first option that varies, or NULL */
} sweep;

typedef enum view_kind {
    VIEW_BARS,
    VIEW_LINES,
    VIEW_SCATTER,
    VIEW_HEAT_MAP,
    VIEW_TIMELINE,
    VIEW_BEST,
    VIEW_RATIO,
    VIEW_THRESHOLD,
    VIEW_ORDER,
    VIEW_EXPONENT,
    VIEW_CROSSOVER
} view_kind;

/* A chart or a finding. A list that was not given is NULL, and such a number is NaN. */
typedef struct view {
    view_kind kind;
    const char *name;  /* of its section */
    const char *words; /* the title or the claim */
    char **sweeps, **workers, **of, **against;
    GPtrArray *metrics; /* of metric, which the definition owns */
    const metric *x;
    bool lowest; /* which is sought: the lowest, or the highest */
    double min, max, from, within, mark;
    chart_scale scale, x_scale;
} view;

typedef struct definition {
    const char *question;
    unsigned samples; /* 0 if not given */
    double seconds;   /* that a sample is timed for; 0 if not given */
    GPtrArray *sweeps, *charts, *findings;

    const section *aliases; /* [pools], or NULL */
    GPtrArray *sections;
    GPtrArray *metrics;
    GHashTable *names; /* for metric_parse */
} definition;

/* `text` is valid UTF-8. An error names the section and the key, or quotes the line. */
definition *definition_parse(const char *text, GError **error);
void definition_free(definition *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(definition, definition_free)

/* For definition.c: reads a [chart] or a [finding] once the sweeps and the metrics are known. */
view *view_read(definition *suite, const section *part, GError **error);
void view_free(view *self);

static inline const metric *view_metric(const view *self) { return self->metrics->pdata[0]; }

#endif
