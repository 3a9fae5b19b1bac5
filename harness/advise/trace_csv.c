/* The rows of a CSV trace. */
#include "advise/family.h"
#include "advise/values.h"

#include <csv.h>
#include <math.h>

#define HALF_A_DAY_NS (INT64_C(43200) * 1000000000)
#define SUM_TOLERANCE 0.01 /* a spreadsheet rounds what it shows */

enum { BLOCK_BYTES = 1 << 16, LONGEST_CELL = 255 };

typedef struct reader {
    trace *out;
    csv_header header;
    family *relatives; /* NULL without a column of parents */
    number_style style;
    GError *error;
    GError *doubts[MARK_COMMA + 1]; /* by mark: the first number that it left in doubt */

    date_memory date;
    arrival_kind kind; /* of the first arrival */
    int64_t first_ns;

    bool has_quotes, after_return;
    size_t line, lines_in_row;
    size_t fields, filled; /* in the row so far; `filled` counts up to the last that has text */
    bool is_remark;
    size_t totals_line; /* the last, if it is labelled as totals are; else 0 */
    bool has_totals;    /* that row is no task */
    char cells[ROLE_COUNT][LONGEST_CELL + 1];
} reader;

static void reader_clear(reader *self)
{
    header_clear(&self->header);
    g_clear_pointer(&self->relatives, family_free);
    g_clear_error(&self->error);
    g_clear_error(&self->doubts[MARK_POINT]);
    g_clear_error(&self->doubts[MARK_COMMA]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reader, reader_clear)

static bool refuse(reader *self, role r, const char *cause)
{
    const char *value = *self->cells[r] ? self->cells[r] : NULL;
    return fail_at_cell(&self->error, self->line, &self->header.columns[r], value, cause);
}

/* Passes on a value's problem, and remembers where a mark was first in doubt. */
static bool accept(reader *self, role r, const char *problem)
{
    if (problem)
        return refuse(self, r, *self->cells[r] ? problem : "the value is missing");
    for (unsigned mark = MARK_POINT; mark <= MARK_COMMA; mark++)
        if ((self->style.doubtful & mark) && !self->doubts[mark])
            fail_at_cell(&self->doubts[mark], self->line, &self->header.columns[r], self->cells[r],
                         "is ambiguous: its mark may start a fraction or separate thousands; give "
                         "--decimal point or --decimal comma");
    return true;
}

static bool read_time(reader *self, role r, int64_t *ns)
{
    int64_t unit = self->header.columns[r].unit_ns;
    return accept(self, r, read_duration(self->cells[r], unit, &self->style, ns));
}

static bool read_length(reader *self, role r, int64_t *ns)
{
    return read_time(self, r, ns) &&
           (*ns <= TRACE_LONGEST_TASK_NS ||
            refuse(self, r, "is more than 30 days for one task; is the unit right?"));
}

static bool read_arrival(reader *self, int64_t *ns)
{
    const char *text = self->cells[ROLE_ARRIVAL];
    arrival_kind kind = ARRIVAL_NUMBER;
    if (!(is_timestamp(text)
              ? accept(self, ROLE_ARRIVAL, read_timestamp(text, &self->date, &kind, ns))
              : read_time(self, ROLE_ARRIVAL, ns)))
        return false;
    if (self->out->tasks->len == 0) {
        self->kind = kind;
        self->first_ns = *ns;
    }
    if (kind != self->kind)
        return refuse(self, ROLE_ARRIVAL,
                      "is not on the clock of the first arrival: numbers, times of day, and "
                      "timestamps with and without a zone do not mix");
    return kind != ARRIVAL_TIME_OF_DAY || ABS(*ns - self->first_ns) < HALF_A_DAY_NS ||
           refuse(self, ROLE_ARRIVAL, "is ambiguous: it may be on another day; add the dates");
}

static void add_task(reader *self)
{
    trace_task task = {.parent = NO_PARENT};
    const char *priority = self->cells[ROLE_PRIORITY];
    if (!read_arrival(self, &task.arrival_ns) || !read_length(self, ROLE_CPU, &task.cpu_ns) ||
        (*self->cells[ROLE_BLOCKED] && !read_length(self, ROLE_BLOCKED, &task.blocked_ns)) ||
        (*priority &&
         !accept(self, ROLE_PRIORITY, read_priority(priority, &self->style, &task.priority))))
        return;
    g_array_append_val(self->out->tasks, task);
    if (self->relatives)
        family_add(self->relatives, self->line, self->cells[ROLE_ID], self->cells[ROLE_PARENT]);
}

/* A row of units may follow the header. */
static bool take_units(reader *self)
{
    bool some = false;
    for (role r = 0; r <= ROLE_BLOCKED; r++) {
        if (strpbrk(self->cells[r], G_CSET_DIGITS))
            return false;
        some |= header_unit_ns(self->cells[r]) != 0;
    }
    for (role r = 0; r <= ROLE_BLOCKED && !self->error; r++) {
        int64_t unit = header_unit_ns(self->cells[r]), *known = &self->header.columns[r].unit_ns;
        if (unit && *known && unit != *known)
            refuse(self, r, "is not the unit that the header gives");
        else if (unit)
            *known = unit;
    }
    return some;
}

/* As in files that were joined. */
static bool repeats_header(const reader *self)
{
    for (role r = 0; r < ROLE_COUNT; r++)
        if (self->header.columns[r].title &&
            !g_str_equal(self->cells[r], self->header.columns[r].title))
            return false;
    return true;
}

static bool starts_with_totals_label(const char *text)
{
    return g_regex_match_simple("^[\\s,;|\"]*(grand )?totals?:?[ \"]*([,;|\t]|$)", text,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool is_sum_of_column(const reader *self, role r)
{
    double sum = 0;
    for (size_t i = 0; i < self->out->tasks->len; i++) {
        const trace_task *task = trace_at(self->out, i);
        sum += (double)(r == ROLE_ARRIVAL ? task->arrival_ns : task->cpu_ns);
    }
    number_style style = self->style;
    int64_t ns = 0;
    return !read_duration(self->cells[r], self->header.columns[r].unit_ns, &style, &ns) &&
           fabs((double)ns - sum) <= SUM_TOLERANCE * sum;
}

/* A task may be called "total" too. The row holds totals if it cannot be a task, or adds up. */
static bool holds_totals(const reader *self)
{
    for (role r = 0; r < ROLE_COUNT; r++)
        if ((r <= ROLE_CPU && !*self->cells[r]) ||
            (r != ROLE_ID && r != ROLE_PARENT && starts_with_totals_label(self->cells[r])))
            return true;
    return self->out->tasks->len > 1 && is_sum_of_column(self, ROLE_CPU) &&
           is_sum_of_column(self, ROLE_ARRIVAL);
}

static void take_row(reader *self)
{
    if (self->line == self->totals_line && (self->has_totals = holds_totals(self)))
        return;
    if (self->filled > self->header.width)
        fail(&self->error, EXIT_BAD_INPUT,
             "line %zu, column %zu: the row has more fields than the header's %zu; a value that "
             "holds the separator needs quotes",
             self->line, self->filled, self->header.width);
    else if (!repeats_header(self) && !(self->out->tasks->len == 0 && take_units(self)))
        add_task(self);
}

static void on_row(int ending, void *data)
{
    reader *self = data;
    if (self->filled > 0 && !self->is_remark && !self->error)
        take_row(self);
    bool ends_crlf = ending == '\n' && self->after_return && self->fields == 0;
    self->line += self->lines_in_row + !ends_crlf;
    self->after_return = ending == '\r';
    self->lines_in_row = self->fields = self->filled = 0;
    self->is_remark = false;
    for (role r = 0; r < ROLE_COUNT; r++)
        self->cells[r][0] = '\0';
}

static void on_field(void *field, size_t length, void *data)
{
    reader *self = data;
    const char *text = field;
    size_t index = self->fields++;
    if (self->has_quotes && length > 0)
        self->lines_in_row += count_line_ends(text, length);
    for (; length > 0 && g_ascii_isspace(*text); length--)
        text++;
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        length--;
    if (length == 0)
        return;
    self->filled = index + 1;
    if (index == 0)
        self->is_remark = (*text == '#' && (length == 1 || text[1] == ' ')) ||
                          (length == 3 && memcmp(text, "```", 3) == 0);
    for (role r = 0; r < ROLE_COUNT; r++) {
        const header_column *column = &self->header.columns[r];
        if (column->index != index || !column->title || self->is_remark)
            continue;
        size_t kept = MIN(length, LONGEST_CELL);
        memcpy(self->cells[r], text, kept);
        self->cells[r][kept] = '\0';
        if (kept < length && !self->error)
            refuse(self, r, "is longer than 255 bytes");
    }
}

static gboolean read_rows(reader *self, const char *text, size_t length)
{
    self->line = self->header.line;
    g_array_set_size(self->out->tasks, 0);
    g_clear_pointer(&self->relatives, family_free);
    if (self->header.columns[ROLE_PARENT].title)
        self->relatives = family_new();

    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)self->header.separator);
    csv_set_blk_size(&parser, 16 * BLOCK_BYTES);
    bool parsed = true;
    for (size_t at = self->header.end; at < length && parsed && !self->error; at += BLOCK_BYTES) {
        size_t size = MIN(BLOCK_BYTES, length - at);
        parsed = csv_parse(&parser, text + at, size, on_field, on_row, self) == size;
    }
    if (!self->error && !(parsed && csv_fini(&parser, on_field, on_row, self) == 0))
        fail(&self->error, EXIT_BAD_INPUT, "line %zu, column %zu: %s", self->line, self->fields + 1,
             csv_error(&parser) == CSV_EPARSE
                 ? "a quote is not closed, or is inside a field without being doubled"
                 : csv_strerror(csv_error(&parser)));
    csv_free(&parser);
    return !self->error;
}

/* The first reading took every doubtful mark for a decimal one. The file's other numbers may show
 * that it was not; where they show nothing, a point is one, and so is a comma between semicolons.
 */
static gboolean settle_marks(reader *self, const char *text, size_t length)
{
    unsigned doubtful = self->style.doubtful, proven = self->style.proven;
    if (self->style.decimal || !doubtful ||
        (doubtful == proven && proven != (MARK_POINT | MARK_COMMA)))
        return TRUE;
    if (proven == MARK_POINT || proven == MARK_COMMA) {
        self->style.decimal = proven;
        return read_rows(self, text, length);
    }
    if (!proven &&
        (doubtful == MARK_POINT || (doubtful == MARK_COMMA && self->header.separator == ';')))
        return TRUE;
    self->error = g_steal_pointer(&self->doubts[doubtful & MARK_COMMA ? MARK_COMMA : MARK_POINT]);
    return FALSE;
}

/* A spreadsheet's last row may hold sums, which would read as one huge task. */
static size_t find_totals_line(const char *text, size_t length, size_t line_ends)
{
    size_t start = length;
    while (start > 0 && strchr(" \t\r\n,;|\"", text[start - 1]))
        start--;
    while (start > 0 && text[start - 1] != '\n' && text[start - 1] != '\r')
        start--;
    g_autofree char *last = g_strndup(text + start, MIN(length - start, LONGEST_CELL));
    return starts_with_totals_label(last)
               ? 1 + line_ends - count_line_ends(text + start, length - start)
               : 0;
}

static gboolean parse_decimal(const char *word, unsigned *mark, GError **error)
{
    if (word && (g_ascii_strcasecmp(word, "point") == 0 || g_str_equal(word, ".")))
        *mark = MARK_POINT;
    else if (word && (g_ascii_strcasecmp(word, "comma") == 0 || g_str_equal(word, ",")))
        *mark = MARK_COMMA;
    else if (word)
        return fail(error, EXIT_BAD_INPUT, "--decimal takes point or comma, not '%s'", word);
    return TRUE;
}

gboolean trace_from_csv(trace *out, const char *text, size_t length, const trace_options *options,
                        GError **error)
{
    g_auto(reader) self = {out, .has_quotes = memchr(text, '"', length) != NULL};
    size_t line_ends = count_line_ends(text, length);
    if (line_ends > TRACE_MOST_LINES)
        return fail(error, EXIT_BAD_INPUT,
                    "the file has more than the limit of %d million lines; give a part of it",
                    TRACE_MOST_LINES / 1000000);
    if (!parse_decimal(options->decimal, &self.style.decimal, error) ||
        !header_find(&self.header, text, length, options->columns, error))
        return FALSE;
    self.totals_line = find_totals_line(text, length, line_ends);
    if (!read_rows(&self, text, length) || !settle_marks(&self, text, length)) {
        g_propagate_error(error, g_steal_pointer(&self.error));
        return FALSE;
    }
    if (self.totals_line > self.header.line)
        g_printerr("poolbench: line %zu %s\n", self.totals_line,
                   self.has_totals ? "is a row of totals, and is left out"
                                   : "is read as a task, since it is not the sum of the others");
    if (out->tasks->len == 0)
        return fail(error, EXIT_BAD_INPUT, "line %zu: there are no tasks below the header",
                    self.header.line);
    return !self.relatives || family_link(self.relatives, &self.header, out, error);
}
