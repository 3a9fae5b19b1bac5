/* Jansson parses one event at a time: a whole trace as a tree takes ten times the file's size, and
 * the format lets a recorder that was stopped leave its array open. */
#include "advise/chrome_events.h"

#include "advise/trace.h"
#include "support/files.h"

#include <math.h>

#define LATEST_US 4e15

typedef struct scanner {
    const char *text;
    size_t length, at;
    GArray *slices, *flows;
    GHashTable *threads, *flow_ids; /* from a name to its number plus one */
} scanner;

static gboolean fail_at(const scanner *self, size_t at, const char *cause, GError **error)
{
    size_t start = at = MIN(at, self->length);
    while (start > 0 && self->text[start - 1] != '\n')
        start--;
    return fail(error, EXIT_BAD_INPUT, "line %zu, column %zu: %s",
                1 + count_line_ends(self->text, start), at - start + 1, cause);
}

/* The next character that is no space, or 0 at the end. */
static char peek(scanner *self)
{
    while (self->at < self->length && g_ascii_isspace(self->text[self->at]))
        self->at++;
    return (char)(self->at < self->length ? self->text[self->at] : (char)0);
}

static bool take(scanner *self, char wanted)
{
    bool found = peek(self) == wanted;
    self->at += found;
    return found;
}

static json_t *take_value(scanner *self, GError **error)
{
    json_error_t problem;
    json_t *value = json_loadb(self->text + self->at, self->length - self->at,
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &problem);
    self->at += (size_t)problem.position;
    if (!value)
        fail_at(self, self->at, problem.text, error);
    return value;
}

static void append_key(GString *key, const json_t *value)
{
    if (json_is_integer(value)) {
        g_string_append_printf(key, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_string(value)) {
        g_string_append(key, json_string_value(value));
    } else if (value) {
        g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY);
        g_string_append(key, text ? text : "");
    }
    g_string_append_c(key, '\n');
}

static uint32_t number_of(GHashTable *known, const json_t *first, const json_t *second)
{
    g_autoptr(GString) key = g_string_new(NULL);
    append_key(key, first);
    append_key(key, second);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(known, key->str));
    if (number == 0) {
        number = g_hash_table_size(known) + 1;
        g_hash_table_insert(known, g_strdup(key->str), GUINT_TO_POINTER(number));
    }
    return number - 1;
}

/* Times are in microseconds. False unless it is absent or a time. */
static bool read_time(const json_t *event, const char *key, double most_us, int64_t *ns)
{
    const json_t *value = json_object_get(event, key);
    double us = json_number_value(value);
    *ns = UNKNOWN_NS;
    if (!json_is_number(value) || us < 0 || us > most_us)
        return !value;
    *ns = (int64_t)us * 1000 + llround((us - floor(us)) * 1000);
    return true;
}

static void add_flow(scanner *self, chrome_event event, char phase, const json_t *scope,
                     const json_t *id)
{
    event.phase = phase;
    event.flow = number_of(self->flow_ids, scope, id);
    g_array_append_val(self->flows, event);
}

static const char *add_slice(scanner *self, const json_t *source, chrome_event event)
{
    const double longest_us = (double)TRACE_LONGEST_TASK_NS / 1000;
    bool whole = event.phase == 'X';
    if (!read_time(source, "dur", longest_us, &event.length_ns) ||
        (whole && event.length_ns == UNKNOWN_NS))
        return "the event's \"dur\" is missing, negative, over 30 days or not a number";
    if (!read_time(source, whole ? "tdur" : "tts", LATEST_US, &event.cpu_ns))
        return "the event's \"tdur\" or \"tts\" is negative or not a number";
    double priority =
        json_number_value(json_object_get(json_object_get(source, "args"), "priority"));
    event.priority = (int32_t)CLAMP(priority, -INT32_MAX, INT32_MAX - 1);
    g_array_append_val(self->slices, event);

    const json_t *bound = json_object_get(source, "bind_id");
    bool in = json_is_true(json_object_get(source, "flow_in"));
    bool out = json_is_true(json_object_get(source, "flow_out"));
    if (bound && (in || out))
        add_flow(self, event, (char)(!in ? 's' : out ? 't' : 'e'), NULL, bound);
    return NULL;
}

/* Returns what is wrong with it, or NULL. */
static const char *add_event(scanner *self, const json_t *source)
{
    if (!json_is_object(source))
        return "an event must be an object";
    const char *phase = json_string_value(json_object_get(source, "ph"));
    if (!phase || strlen(phase) != 1 || !strchr("XBEstf", *phase))
        return NULL;
    chrome_event event = {.phase = *phase};
    if (!read_time(source, "ts", LATEST_US, &event.at_ns) || event.at_ns == UNKNOWN_NS)
        return "the event's \"ts\" is missing, negative or not a number of microseconds";
    event.thread =
        number_of(self->threads, json_object_get(source, "pid"), json_object_get(source, "tid"));
    if (g_ascii_isupper(*phase))
        return add_slice(self, source, event);
    const json_t *id = json_object_get(source, "id");
    if (*phase == 'f' && json_object_get(source, "bp"))
        event.phase = 'e';
    add_flow(self, event, event.phase, json_object_get(source, "cat"),
             id ? id : json_object_get(source, "id2"));
    return NULL;
}

static gboolean read_array(scanner *self, GError **error)
{
    if (!take(self, '['))
        return fail_at(self, self->at, "\"traceEvents\" must be an array", error);
    while (peek(self) && !take(self, ']')) {
        size_t start = self->at;
        g_autoptr(json_t) event = take_value(self, error);
        if (!event)
            return FALSE;
        const char *problem = add_event(self, event);
        if (problem)
            return fail_at(self, start, problem, error);
        if (!take(self, ',') && peek(self) && peek(self) != ']')
            return fail_at(self, self->at, "',' or ']' expected", error);
    }
    return TRUE;
}

static gboolean read_object(scanner *self, GError **error)
{
    bool found = false;
    while (!take(self, '}')) {
        g_autoptr(json_t) key = take_value(self, error);
        if (!key)
            return FALSE;
        if (!take(self, ':'))
            return fail_at(self, self->at, "':' expected", error);
        bool holds_events = g_strcmp0(json_string_value(key), "traceEvents") == 0;
        g_autoptr(json_t) other = holds_events ? NULL : take_value(self, error);
        if (holds_events ? !read_array(self, error) : !other)
            return FALSE;
        found |= holds_events;
        if (!take(self, ',') && peek(self) != '}')
            return fail_at(self, self->at, "',' or '}' expected; is the file cut short?", error);
    }
    return found ||
           fail_at(self, 0, "this JSON has no \"traceEvents\", so it is no Chrome trace", error);
}

gboolean chrome_events_read(const char *text, size_t length, GArray *slices, GArray *flows,
                            GError **error)
{
    g_autoptr(GHashTable) threads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    scanner self = {text, length, 0, slices, flows, threads, ids};
    if (!(take(&self, '{') ? read_object(&self, error) : read_array(&self, error)))
        return FALSE;
    return !peek(&self) || fail_at(&self, self.at, "there is more text after the trace", error);
}
