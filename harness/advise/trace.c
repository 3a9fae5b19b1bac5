#include "advise/trace.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MOST_BYTES ((size_t)TRACE_MOST_GIB << 30)
/* The urgent tasks are those of the highest priorities that hold this share between them. */
#define LEAST_URGENT_SHARE 0.01

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

void trace_free(trace *self)
{
    g_array_unref(self->tasks);
    g_ptr_array_unref(self->notes);
    g_free(self);
}

double trace_load(const trace *self, double speed)
{
    return self->span_ns > 0 ? self->cpu_ns * speed / (double)self->span_ns : INFINITY;
}

size_t count_line_ends(const char *text, size_t length)
{
    size_t count = 0;
    const char *end = text + length;
    for (const char *at = text; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        count++;
    for (const char *at = text; (at = memchr(at, '\r', (size_t)(end - at))); at++)
        count += at + 1 == end || at[1] != '\n';
    return count;
}

static size_t count_from_priority(const trace *self, int64_t priority)
{
    size_t count = 0;
    for (size_t i = 0; i < self->tasks->len; i++)
        count += trace_at(self, i)->priority >= priority;
    return count;
}

static void find_urgent(trace *self)
{
    self->urgent_priority = INT32_MAX;
    if (self->lowest_priority == self->highest_priority)
        return;
    int64_t low = (int64_t)self->lowest_priority + 1, high = self->highest_priority;
    while (low < high) {
        int64_t middle = high - (high - low) / 2;
        if ((double)count_from_priority(self, middle) >= LEAST_URGENT_SHARE * self->tasks->len)
            low = middle;
        else
            high = middle - 1;
    }
    for (size_t i = 0; i < self->tasks->len; i++)
        if (trace_at(self, i)->priority >= low)
            self->urgent_priority = MIN(self->urgent_priority, trace_at(self, i)->priority);
    self->urgent_tasks = count_from_priority(self, low);
}

static void start_at_zero(trace *self)
{
    int64_t first_ns = INT64_MAX;
    for (size_t i = 0; i < self->tasks->len; i++)
        first_ns = MIN(first_ns, trace_at(self, i)->arrival_ns);
    for (size_t i = 0; i < self->tasks->len; i++)
        trace_at(self, i)->arrival_ns -= first_ns;
}

static void add_up(trace *self)
{
    self->is_batch = true;
    self->lowest_priority = self->highest_priority = trace_at(self, 0)->priority;
    for (size_t i = 0; i < self->tasks->len; i++) {
        const trace_task *task = trace_at(self, i);
        self->span_ns = MAX(self->span_ns, task->arrival_ns);
        self->cpu_ns += (double)task->cpu_ns;
        self->blocked_ns += (double)task->blocked_ns;
        self->lowest_priority = MIN(self->lowest_priority, task->priority);
        self->highest_priority = MAX(self->highest_priority, task->priority);
        if (task->parent == NO_PARENT) {
            self->jobs++;
            self->is_batch &= task->arrival_ns == 0;
        } else {
            const trace_task *parent = trace_at(self, task->parent);
            self->late_children +=
                task->arrival_ns - parent->arrival_ns > parent->cpu_ns + parent->blocked_ns;
        }
    }
}

/* A title such as "[export]" opens with a bracket too. */
static bool is_json(const char *text, size_t length)
{
    char first[3] = "";
    for (size_t at = 0; at < length && !first[1]; at++)
        if (!g_ascii_isspace(text[at]))
            first[strlen(first)] = text[at];
    return g_strv_contains((const char *const[]){"[{", "[]", "{\"", "{}", NULL}, first);
}

trace *trace_parse(const char *text, size_t length, const trace_options *options, GError **error)
{
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (length >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0) {
        text += mark;
        length -= mark;
    }
    const char *zero = memchr(text, '\0', length);
    if (zero) {
        fail(error, EXIT_BAD_INPUT,
             "line %zu has a NUL byte, as UTF-16, a workbook or an archive would; save the trace "
             "as CSV in UTF-8",
             1 + count_line_ends(text, (size_t)(zero - text)));
        return NULL;
    }
    g_autoptr(trace) self = g_new(trace, 1);
    *self = (trace){g_array_new(FALSE, FALSE, sizeof(trace_task)),
                    g_ptr_array_new_with_free_func(g_free)};
    if (!(is_json(text, length) ? trace_from_chrome(self, text, length, error)
                                : trace_from_csv(self, text, length, options, error)))
        return NULL;
    start_at_zero(self);
    add_up(self);
    find_urgent(self);
    return g_steal_pointer(&self);
}

/* Stops past the limit, and at what is no text. */
static GBytes *read_stream(FILE *file)
{
    GString *text = g_string_new(NULL);
    char block[1 << 16];
    for (size_t got; text->len <= MOST_BYTES && (got = fread(block, 1, sizeof block, file)) > 0;) {
        g_string_append_len(text, block, (gssize)got);
        if (memchr(block, '\0', got))
            break;
    }
    return g_string_free_to_bytes(text);
}

/* A mapping needs no fresh pages, which are what slows a large read down. */
static GBytes *map_or_read(FILE *file)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(fileno(file), FALSE, NULL);
    return mapped && g_mapped_file_get_length(mapped) > 0 ? g_mapped_file_get_bytes(mapped)
                                                          : read_stream(file);
}

/* A pipe has no size to ask for, so the limit is checked after reading too. */
static GBytes *read_all(const char *path, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    struct stat about;
    if (!file || fstat(fileno(file), &about) != 0) {
        fail(error, EXIT_BAD_INPUT, "%s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GBytes) text = (size_t)about.st_size <= MOST_BYTES ? map_or_read(file) : NULL;
    if (!text || g_bytes_get_size(text) > MOST_BYTES)
        fail(error, EXIT_BAD_INPUT,
             "the file is larger than the limit of %d GiB; give a part of it", TRACE_MOST_GIB);
    else if (ferror(file))
        fail(error, EXIT_BAD_INPUT, "%s", g_strerror(errno));
    else
        return g_steal_pointer(&text);
    return NULL;
}

trace *trace_read(const char *path, const trace_options *options, GError **error)
{
    g_autoptr(GBytes) text = read_all(path, error);
    trace *self =
        text ? trace_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), options, error)
             : NULL;
    if (!self)
        g_prefix_error(error, "%s: ", path);
    return self;
}
