/* Reads and writes the numbers of option texts, with their units. */
#include "core/options.h"

#include <locale.h>
#include <stdio.h>

typedef struct unit {
    const char *suffix;
    double scale;
} unit;

/* Durations are written in the first unit that divides them. */
static const unit duration_units[] = {{"s", 1e9},  {"ms", 1e6}, {"us", 1e3},   {"ns", 1},
                                      {"µs", 1e3}, {"μs", 1e3}, {"min", 6e10}, {NULL}};
static const unit count_units[] = {{"", 1}, {"k", 1e3}, {"K", 1e3}, {"M", 1e6}, {"G", 1e9}, {NULL}};

#define LARGEST_WHOLE 9e18

static locale_t use_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }
static void restore_locale(locale_t previous) { freelocale(uselocale(previous)); }

static double scale_of(pb_option_type type, const char *suffix)
{
    bool duration = type == PB_OPTION_DURATION;
    for (const unit *u = duration ? duration_units : count_units; u->suffix; u++) {
        size_t size = strlen(u->suffix) + 1;
        /* Counts keep their case, since "5m" could as well mean thousandths. */
        if (duration ? pb__same_letters(suffix, u->suffix, size) : strcmp(suffix, u->suffix) == 0)
            return u->scale;
    }
    return 0;
}

bool pb__read_number(pb_option_type type, const char *text, size_t length, double *number)
{
    char digits[PB__NUMBER_SIZE];
    size_t kept = 0;
    if (length >= sizeof digits || memchr(text, '\0', length))
        return false;
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '_')
            digits[kept++] = text[i];
    }
    digits[kept] = '\0';

    char *end;
    locale_t previous = use_c_locale();
    double value = strtod(digits, &end);
    restore_locale(previous);
    /* strtod also takes hexadecimal, "inf" and "nan". */
    if (end == digits || strspn(digits, "0123456789+-.eE") < (size_t)(end - digits))
        return false;
    const char *suffix = end + strspn(end, " ");
    double scale = value == 0 && !*suffix ? 1 : scale_of(type, suffix);
    *number = value == 0 ? 0 : value * scale;
    if (scale == 0)
        return false;
    if (type == PB_OPTION_REAL || *number > LARGEST_WHOLE || *number < -LARGEST_WHOLE)
        return true;

    /* 1.1k is whole, though 1.1 * 1000 is not quite. */
    double whole = (double)(int64_t)(*number + (*number < 0 ? -0.5 : 0.5));
    double error = *number - whole;
    *number = whole;
    return type == PB_OPTION_DURATION || (error > -1e-6 && error < 1e-6);
}

const char *pb__write_number(pb_option_type type, double number, char out[PB__NUMBER_SIZE])
{
    locale_t previous = use_c_locale();
    if (type == PB_OPTION_REAL || number > LARGEST_WHOLE || number < -LARGEST_WHOLE) {
        /* The fewest digits that read back the same. */
        for (int digits = 15; digits <= 17; digits++) {
            snprintf(out, PB__NUMBER_SIZE, "%.*g", digits, number);
            if (strtod(out, NULL) == number)
                break;
        }
    } else {
        const unit *u = type == PB_OPTION_DURATION ? duration_units : count_units;
        while ((int64_t)number % (int64_t)u->scale != 0)
            u++;
        snprintf(out, PB__NUMBER_SIZE, "%.0f%s", number / u->scale, u->suffix);
    }
    restore_locale(previous);
    return out;
}
