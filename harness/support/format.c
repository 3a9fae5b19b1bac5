#include "support/format.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

static short_text with_unit(double value, const char *unit)
{
    short_text out = {"-"};
    if (isnan(value))
        return out;
    bool whole = fabs(value) >= 999.5 && fabs(value) < 1e15;
    g_snprintf(out.text, sizeof out.text, whole ? "%.0f%s" : "%.3g%s", value, unit);
    return out;
}

static short_text scaled(double value, double step, const char *const *units)
{
    for (; fabs(value) >= step - 0.5 && units[1]; units++)
        value /= step;
    return with_unit(value, *units);
}

short_text format_number(double value) { return with_unit(value, ""); }

short_text format_count(double value)
{
    return scaled(value, 1000, (const char *const[]){"", "k", "M", "G", "T", NULL});
}

short_text format_duration(double ns)
{
    return scaled(ns, 1000, (const char *const[]){" ns", " us", " ms", " s", NULL});
}

short_text format_bytes(double bytes)
{
    return scaled(bytes, 1024, (const char *const[]){" B", " KiB", " MiB", " GiB", " TiB", NULL});
}

short_text format_percent(double fraction) { return with_unit(100 * fraction, "%"); }
