#include "compare/comparison.h"

#include "support/format.h"
#include "support/interrupt.h"

#include <math.h>

comparison *comparison_new(void)
{
    comparison *self = g_new0(comparison, 1);
    self->contests = g_ptr_array_new_with_free_func((GDestroyNotify)contest_free);
    self->notes = g_ptr_array_new_with_free_func(g_free);
    return self;
}

void comparison_free(comparison *self)
{
    for (side which = 0; which < SIDES; which++) {
        g_free(self->sides[which].label);
        g_clear_pointer(&self->sides[which].pool, choice_unref);
        g_clear_pointer(&self->sides[which].stored, results_free);
    }
    g_ptr_array_unref(self->contests);
    g_ptr_array_unref(self->notes);
    g_free(self);
}

void comparison_note(comparison *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(self->notes, note, g_str_equal, NULL))
        g_ptr_array_add(self->notes, g_steal_pointer(&note));
}

unsigned comparison_count(const comparison *self, change verdict)
{
    unsigned count = 0;
    for (guint i = 0; i < self->contests->len; i++)
        count += ((const contest *)self->contests->pdata[i])->verdict == verdict;
    return count;
}

/* The slowdowns that the run could have seen. */
typedef struct sight {
    double least, most; /* over the cells that have an interval */
    unsigned blind;     /* cells with no interval and no verdict */
    unsigned broken;    /* those of them in which a side could not be run */
} sight;

static sight sight_of(const comparison *self)
{
    sight seen = {.least = INFINITY};
    for (guint i = 0; i < self->contests->len; i++) {
        const contest *each = self->contests->pdata[i];
        double visible = contest_visible_slowdown(each, &self->rules);
        if (isfinite(visible)) {
            seen.least = fmin(seen.least, visible);
            seen.most = fmax(seen.most, visible);
        } else if (each->verdict == CHANGE_INCONCLUSIVE) {
            seen.blind++;
            seen.broken += each->status[OLD] == CELL_FAILED || each->status[NEW] == CELL_FAILED;
        }
    }
    return seen;
}

static const char *why_unchecked(const comparison *self)
{
    sight seen = sight_of(self);
    if (interrupted())
        return "the comparison was interrupted";
    if (seen.broken)
        return "a side could not be run";
    if (seen.blind + comparison_count(self, CHANGE_SKIPPED) == self->contests->len)
        return "no cell has two good samples of each side";
    if (self->require_decision && comparison_count(self, CHANGE_INCONCLUSIVE))
        return "a cell is inconclusive, and --require-decision was given";
    return NULL;
}

exit_status comparison_status(const comparison *self)
{
    if (comparison_count(self, CHANGE_SLOWER) || comparison_count(self, CHANGE_FAILED))
        return EXIT_FINDING;
    if (comparison_count(self, CHANGE_SKIPPED) == self->contests->len)
        return EXIT_BAD_INPUT;
    return why_unchecked(self) ? EXIT_UNCHECKED : EXIT_OK;
}

static void append_counts(GString *text, const comparison *self)
{
    static const change order[] = {CHANGE_FAILED, CHANGE_SLOWER,       CHANGE_FASTER,
                                   CHANGE_SAME,   CHANGE_INCONCLUSIVE, CHANGE_SKIPPED};
    g_string_append_printf(text, " Of %u cell%s:", self->contests->len,
                           plural(self->contests->len));
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        unsigned count = comparison_count(self, order[i]);
        if (count)
            g_string_append_printf(text, " %u %s,", count, change_name(order[i]));
    }
    text->str[text->len - 1] = '.';
}

static void append_sight(GString *text, sight seen)
{
    if (isinf(seen.least))
        return;
    g_string_append_printf(text, " The smallest slowdown that this run could have seen is %s",
                           format_percent(seen.least).text);
    if (seen.most > seen.least)
        g_string_append_printf(text, " in its steadiest cell and %s in its noisiest",
                               format_percent(seen.most).text);
    if (seen.blind)
        g_string_append_printf(text, "; in %u cell%s it could have seen none", seen.blind,
                               plural(seen.blind));
    g_string_append_c(text, '.');
}

char *comparison_summary(const comparison *self)
{
    GString *text = g_string_new(NULL);
    exit_status status = comparison_status(self);
    if (status == EXIT_UNCHECKED)
        g_string_printf(text, "Could not check: %s.", why_unchecked(self));
    else if (status == EXIT_BAD_INPUT)
        g_string_assign(text, "No cell in common: no workload runs on both sides.");
    else
        g_string_assign(text, status == EXIT_OK ? "No regression found." : "Regression.");
    append_counts(text, self);
    if (status != EXIT_FINDING)
        append_sight(text, sight_of(self));
    return g_string_free(text, FALSE);
}
