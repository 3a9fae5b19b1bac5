#include "report/chrome_trace.h"

#include "measure/sample.h"

#define PROCESS 1
#define NS_A_MICROSECOND 1e3

static void add_name(json_t *events, const char *kind, json_int_t thread, const char *name)
{
    json_array_append_new(events,
                          json_pack("{ss ss si sI s{so}}", "ph", "M", "name", kind, "pid", PROCESS,
                                    "tid", thread, "args", "name", json_text(name)));
}

char *chrome_trace(const char *title, const GArray *spans)
{
    json_t *events = json_array();
    g_autoptr(json_t) trace = json_pack("{ss so}", "displayTimeUnit", "ns", "traceEvents", events);
    g_autoptr(GHashTable) lanes = g_hash_table_new(NULL, NULL);
    add_name(events, "process_name", 0, title);
    for (guint i = 0; i < spans->len; i++) {
        const span *next = &g_array_index(spans, span, i);
        json_int_t thread = (json_int_t)next->lane + 1; /* 0 is the kernel's idle thread */
        if (g_hash_table_add(lanes, GUINT_TO_POINTER(next->lane))) {
            g_autofree char *name = g_strdup_printf("thread %u", next->lane);
            add_name(events, "thread_name", thread, name);
        }
        double start = (double)next->start_ns, length = (double)next->end_ns - start;
        json_array_append_new(events, json_pack("{ss so si sI sf sf}", "ph", "X", "name",
                                                json_text(next->name), "pid", PROCESS, "tid",
                                                thread, "ts", start / NS_A_MICROSECOND, "dur",
                                                length / NS_A_MICROSECOND));
    }
    return json_dumps(trace, JSON_COMPACT | JSON_REAL_PRECISION(15));
}
