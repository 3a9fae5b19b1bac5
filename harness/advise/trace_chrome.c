/* The tasks of a Chrome trace: each thread's outermost slices, submitted where their flows start.
 */
#include "advise/chrome_events.h"
#include "advise/trace.h"
#include "support/format.h"

#define NO_SLICE UINT32_MAX
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

enum { SENDS = 1 << 0, RECEIVES = 1 << 1 };

static chrome_event *event_at(const GArray *events, size_t index)
{
    return &g_array_index(events, chrome_event, index);
}

/* g_array_sort is stable, which keeps a 'B' and an 'E' of one instant in their order. */
static int by_thread_and_time(const void *a, const void *b)
{
    const chrome_event *left = a, *right = b;
    return left->thread != right->thread ? ORDER(left->thread, right->thread)
                                         : ORDER(left->at_ns, right->at_ns);
}

static int outer_first(const void *a, const void *b)
{
    const chrome_event *left = a, *right = b;
    int order = by_thread_and_time(a, b);
    return order ? order : ORDER(right->length_ns, left->length_ns);
}

static guint8 role_of(const chrome_event *flow)
{
    return flow->phase == 's' ? SENDS : flow->phase == 't' ? SENDS | RECEIVES : RECEIVES;
}

/* Within an instant: starts, then steps, then ends. */
static int rank_of(const chrome_event *flow)
{
    return !!(role_of(flow) & RECEIVES) - !!(role_of(flow) & SENDS);
}

static int by_flow_and_time(const void *a, const void *b)
{
    const chrome_event *left = a, *right = b;
    return left->flow != right->flow     ? ORDER(left->flow, right->flow)
           : left->at_ns != right->at_ns ? ORDER(left->at_ns, right->at_ns)
                                         : ORDER(rank_of(left), rank_of(right));
}

static void close_slice(chrome_event *begin, const chrome_event *end)
{
    bool has_cpu = begin->cpu_ns != UNKNOWN_NS && end->cpu_ns >= begin->cpu_ns;
    begin->phase = 'X';
    begin->length_ns = MIN(end->at_ns - begin->at_ns, TRACE_LONGEST_TASK_NS);
    begin->cpu_ns = has_cpu ? end->cpu_ns - begin->cpu_ns : UNKNOWN_NS;
}

/* Makes an 'X' of each 'B' that has its 'E'. Returns how many of either are left alone. */
static size_t pair_slices(GArray *slices)
{
    g_array_sort(slices, by_thread_and_time);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    size_t alone = 0;
    for (size_t i = 0; i < slices->len; i++) {
        chrome_event *event = event_at(slices, i);
        if (i > 0 && event->thread != event[-1].thread)
            g_ptr_array_set_size(open, 0);
        alone += event->phase != 'X';
        if (event->phase == 'B') {
            g_ptr_array_add(open, event);
        } else if (event->phase == 'E' && open->len > 0) {
            close_slice(g_ptr_array_steal_index(open, open->len - 1), event);
            alone -= 2;
        }
    }
    return alone;
}

static int64_t end_of(const chrome_event *slice) { return slice->at_ns + slice->length_ns; }

/* Returns how many slices lay inside others. */
static size_t keep_outermost(GArray *slices)
{
    g_array_sort(slices, outer_first);
    guint kept = 0;
    size_t inner = 0;
    for (size_t i = 0; i < slices->len; i++) {
        const chrome_event *next = event_at(slices, i);
        const chrome_event *last = kept ? event_at(slices, kept - 1) : NULL;
        if (next->phase != 'X')
            continue;
        if (last && last->thread == next->thread && next->at_ns < end_of(last) &&
            end_of(next) <= end_of(last))
            inner++;
        else
            *event_at(slices, kept++) = *next;
    }
    g_array_set_size(slices, kept);
    return inner;
}

/* The slice that a flow event belongs to. */
static uint32_t slice_of(const GArray *slices, const chrome_event *flow)
{
    bool next = flow->phase == 'f';
    uint32_t low = 0, high = slices->len;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (by_thread_and_time(event_at(slices, middle), flow) < !next)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t index = next ? low : low - 1;
    if (index >= slices->len || event_at(slices, index)->thread != flow->thread)
        return NO_SLICE;
    return next || flow->at_ns <= end_of(event_at(slices, index)) ? index : NO_SLICE;
}

/* A thread that starts flows and never takes one is a producer, and no part of the pool. Returns
 * how many slices such threads had. */
static size_t drop_producers(GArray *slices, const GArray *flows)
{
    g_autoptr(GByteArray) roles = (GByteArray *)g_array_new(FALSE, TRUE, 1);
    bool some_receive = false;
    for (size_t i = 0; i < flows->len; i++) {
        const chrome_event *flow = event_at(flows, i);
        g_array_set_size((GArray *)roles, MAX(roles->len, flow->thread + 1));
        roles->data[flow->thread] |= role_of(flow);
        some_receive |= role_of(flow) & RECEIVES;
    }
    guint kept = 0, before = slices->len;
    for (size_t i = 0; i < before; i++) {
        const chrome_event *slice = event_at(slices, i);
        if (!some_receive || slice->thread >= roles->len || roles->data[slice->thread] != SENDS)
            *event_at(slices, kept++) = *slice;
    }
    g_array_set_size(slices, kept);
    return before - kept;
}

/* Gives the task at `to` its arrival and its parent, unless it was submitted otherwise. */
static bool follow(trace *self, const GArray *slices, const chrome_event *from,
                   const chrome_event *to, bool *reached)
{
    uint32_t task = slice_of(slices, to), parent = slice_of(slices, from);
    if (task == NO_SLICE || reached[task] || from->at_ns > event_at(slices, task)->at_ns)
        return false;
    trace_at(self, task)->arrival_ns = from->at_ns;
    /* A parent starts first, and so there can be no cycle. */
    if (parent != NO_SLICE && event_at(slices, parent)->at_ns < event_at(slices, task)->at_ns)
        trace_at(self, task)->parent = parent;
    reached[task] = true;
    return true;
}

/* Each link runs from the flow's latest sender. Returns how many tasks one leads to. */
static size_t follow_flows(trace *self, const GArray *slices, GArray *flows)
{
    g_array_sort(flows, by_flow_and_time);
    g_autofree bool *reached = g_new0(bool, slices->len);
    const chrome_event *sender = NULL;
    size_t count = 0;
    for (size_t i = 0; i < flows->len; i++) {
        const chrome_event *next = event_at(flows, i);
        if (sender && sender->flow == next->flow && (role_of(next) & RECEIVES))
            count += follow(self, slices, sender, next, reached);
        if (role_of(next) & SENDS)
            sender = next;
    }
    return count;
}

static void add_note(trace *self, size_t count, const char *what)
{
    if (count > 0)
        g_ptr_array_add(self->notes, g_strdup_printf("Left out: %zu event%s %s.", count,
                                                     plural((double)count), what));
}

static void add_tasks(trace *self, const GArray *slices)
{
    size_t without_cpu = 0;
    for (size_t i = 0; i < slices->len; i++) {
        const chrome_event *slice = event_at(slices, i);
        bool known = slice->cpu_ns != UNKNOWN_NS;
        int64_t cpu_ns = known ? MIN(slice->cpu_ns, slice->length_ns) : slice->length_ns;
        trace_task task = {slice->at_ns, cpu_ns, slice->length_ns - cpu_ns, slice->priority,
                           NO_PARENT};
        g_array_append_val(self->tasks, task);
        without_cpu += !known;
    }
    if (without_cpu > 0)
        g_ptr_array_add(self->notes,
                        g_strdup_printf("For %zu of the tasks there is no thread time (tdur), so "
                                        "the whole duration counts as CPU time.",
                                        without_cpu));
}

gboolean trace_from_chrome(trace *self, const char *text, size_t length, GError **error)
{
    g_autoptr(GArray) slices = g_array_new(FALSE, FALSE, sizeof(chrome_event));
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(chrome_event));
    if (!chrome_events_read(text, length, slices, flows, error))
        return FALSE;
    add_note(self, pair_slices(slices), "with a begin and no end, or the reverse");
    add_note(self, keep_outermost(slices), "inside a longer one, which is the task");
    add_note(self, drop_producers(slices, flows), "on threads that only submit");
    if (slices->len == 0)
        return fail(error, EXIT_BAD_INPUT,
                    "there are no tasks: a Chrome trace needs \"X\" events, or \"B\" and \"E\"");
    add_tasks(self, slices);
    size_t reached = follow_flows(self, slices, flows);
    if (reached == 0)
        g_ptr_array_add(self->notes, g_strdup("No flow events lead to the tasks, so start times "
                                              "stood in for arrivals. They hide any queueing."));
    else if (reached < slices->len)
        g_ptr_array_add(self->notes,
                        g_strdup_printf("No flow events lead to %zu of the tasks, so their start "
                                        "times stood in for arrivals.",
                                        slices->len - reached));
    return TRUE;
}
