#include "advise/values.h"

#include <glib.h>

#define NS_A_SECOND INT64_C(1000000000)
#define LARGEST_NS 9e18L
#define NOT_A_NUMBER "is not a number"
#define NOT_A_TIMESTAMP "is not a timestamp such as 2024-03-01T12:00:00.125Z"

enum { DATE_LENGTH = 10, GROUP_DIGITS = 3, LARGEST_EXPONENT = 400, LAST_YEAR = 2250 };

int64_t unit_ns(const char *word)
{
    static const struct {
        int64_t ns;
        const char *names[10];
    } units[] = {
        {1000000, {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds"}},
        {1000, {"us", "µs", "μs", "usec", "usecs", "micros", "microsecond", "microseconds"}},
        {1, {"ns", "nsec", "nsecs", "nanos", "nanosecond", "nanoseconds"}},
        {NS_A_SECOND, {"s", "sec", "secs", "second", "seconds"}},
        {60 * NS_A_SECOND, {"min", "minute", "minutes"}},
    };
    /* The short names of all units come first, since every cell of a file may hold one. */
    for (size_t rank = 0; rank < G_N_ELEMENTS(units[0].names); rank++)
        for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
            if (units[i].names[rank] && g_ascii_strcasecmp(word, units[i].names[rank]) == 0)
                return units[i].ns;
    return 0;
}

/* digits × 10^exponent. A double would lose the nanoseconds of a time since 1970. */
typedef struct number {
    uint64_t digits;
    int exponent;
    bool negative;
    const char *rest;
} number;

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

/* Returns how many digits there were. Those that do not fit only raise the exponent. */
static size_t take_digits(number *read)
{
    const char *start = read->rest, *at = start;
    for (; is_digit(*at); at++) {
        if (read->digits < UINT64_MAX / 10 - 1)
            read->digits = read->digits * 10 + (uint64_t)(*at - '0');
        else
            read->exponent++;
    }
    read->rest = at;
    return (size_t)(at - start);
}

/* The bytes of a space, a no-break space or a narrow one. */
static size_t space_length(const char *at)
{
    return *at == ' '                            ? 1
           : strncmp(at, "\xc2\xa0", 2) == 0     ? 2
           : strncmp(at, "\xe2\x80\xaf", 3) == 0 ? 3
                                                 : 0;
}

static unsigned mark_of(char c) { return c == '.' ? MARK_POINT : c == ',' ? MARK_COMMA : 0; }
static unsigned other_mark(unsigned mark) { return mark ^ (MARK_POINT | MARK_COMMA); }

static bool is_group(const char *at)
{
    return is_digit(at[0]) && is_digit(at[1]) && is_digit(at[2]) && !is_digit(at[3]);
}

/* Whether the mark at `at`, after a number's first one to three digits, separates thousands. */
static bool separates_thousands(const char *at, number_style *style)
{
    unsigned mark = mark_of(*at);
    char after = at[1 + GROUP_DIGITS];
    if (after == 'e' || after == 'E') {
        style->proven |= mark;
        return false;
    }
    if (mark_of(after)) {
        style->proven |= other_mark(mark);
        return true;
    }
    style->doubtful |= mark;
    return style->decimal == other_mark(mark);
}

/* Takes the whole part's further groups. False if a mark that follows is in doubt. */
static bool take_thousands(number *read, number_style *style)
{
    const char *first = read->rest;
    size_t width = mark_of(*first) || *first == '\'' || *first == '_' ? 1 : space_length(first);
    if (width == 0 || !is_group(first + width))
        return true;
    if (mark_of(*first) && !separates_thousands(first, style))
        return false;
    while (strncmp(read->rest, first, width) == 0 && is_group(read->rest + width)) {
        read->rest += width;
        take_digits(read);
    }
    return true;
}

static void take_exponent(number *read)
{
    const char *at = read->rest;
    if ((*at != 'e' && *at != 'E') || !is_digit(at[1 + (at[1] == '-' || at[1] == '+')]))
        return;
    char *end;
    gint64 exponent = g_ascii_strtoll(at + 1, &end, 10);
    read->exponent += (int)CLAMP(exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT);
    read->rest = end;
}

static bool read_number(const char *text, number_style *style, number *read)
{
    *read = (number){.negative = *text == '-', .rest = text + (*text == '-' || *text == '+')};
    bool may_group = *read->rest != '0', certain = true;
    size_t whole = take_digits(read), fraction = 0;
    const char *first_mark = read->rest;
    if (!*first_mark)
        return whole > 0;
    if (may_group && whole > 0 && whole <= GROUP_DIGITS)
        certain = take_thousands(read, style);
    if (mark_of(*read->rest) && (read->rest == first_mark || *read->rest != *first_mark)) {
        style->proven |= certain ? mark_of(*read->rest) : 0;
        read->rest++;
        fraction = take_digits(read);
        read->exponent -= (int)fraction;
    }
    take_exponent(read);
    if (*read->rest)
        read->rest += space_length(read->rest);
    return whole + fraction > 0;
}

static long double value_of(const number *read, int64_t scale)
{
    long double power = 1;
    for (int i = MIN(ABS(read->exponent), LARGEST_EXPONENT); i > 0; i--)
        power *= 10;
    return (long double)read->digits * (read->exponent < 0 ? scale / power : scale * power);
}

const char *read_duration(const char *text, int64_t column_unit_ns, number_style *style,
                          int64_t *ns)
{
    number read;
    if (!read_number(text, style, &read))
        return NOT_A_NUMBER;
    int64_t scale = *read.rest ? unit_ns(read.rest) : column_unit_ns;
    if (*read.rest && scale == 0)
        return g_ascii_isalpha(*read.rest) ? "has an unknown unit; use ns, us, ms, s or min"
                                           : NOT_A_NUMBER;
    if (read.negative && read.digits > 0)
        return "is a negative time";
    if (scale == 0 && read.digits > 0)
        return "has no unit; put one in the header (cpu_us), on the value (1.5ms) or in an option "
               "(--column cpu=NAME:us)";
    long double value = value_of(&read, scale);
    if (!(value < LARGEST_NS))
        return "is too large for its unit";
    *ns = (int64_t)(value + 0.5L);
    return NULL;
}

const char *read_priority(const char *text, number_style *style, int32_t *priority)
{
    number read;
    if (!read_number(text, style, &read) || *read.rest)
        return NOT_A_NUMBER;
    double value = (double)value_of(&read, 1);
    if (!(value < INT32_MAX) || value != (int32_t)value)
        return "is not a whole number of at most 9 digits";
    *priority = (int32_t)(read.negative ? -value : value);
    return NULL;
}

/* ---- Timestamps ---- */

static bool has_date(const char *text)
{
    return is_group(text + 1) && is_digit(*text) && (text[4] == '-' || text[4] == '/');
}

bool is_timestamp(const char *text) { return *text && (has_date(text) || strchr(text, ':')); }

/* One or two digits below `limit`, and then `after` unless that is 0. */
static bool take_clock_field(number *read, uint64_t limit, char after, int64_t *total)
{
    read->digits = 0;
    size_t length = take_digits(read);
    if (length < 1 || length > 2 || read->digits >= limit || (after && *read->rest++ != after))
        return false;
    *total = *total * 60 + (int64_t)read->digits;
    return true;
}

/* Returns what follows the time, or NULL. */
static const char *read_time_of_day(const char *text, int64_t *ns)
{
    number read = {.rest = text};
    int64_t seconds = 0;
    if (!take_clock_field(&read, 24, ':', &seconds) ||
        !take_clock_field(&read, 60, ':', &seconds) || !take_clock_field(&read, 61, 0, &seconds))
        return NULL;
    *ns = seconds * NS_A_SECOND;
    const char *at = read.rest;
    if (mark_of(*at))
        for (int64_t place = NS_A_SECOND / 10; is_digit(*++at); place /= 10)
            *ns += place * (*at - '0');
    return at + (*at == ' ');
}

static bool recall_midnight(date_memory *last, const char *date, const char *zone)
{
    if (strncmp(last->date, date, DATE_LENGTH) == 0 && strcmp(last->zone, zone) == 0)
        return true;
    if (strlen(zone) >= sizeof last->zone || (*zone && !strchr("Z+-", *zone)))
        return false;
    g_autofree char *text =
        g_strdup_printf("%.*sT00:00:00%s", DATE_LENGTH, date, *zone ? zone : "Z");
    g_autoptr(GDateTime) midnight =
        g_date_time_new_from_iso8601(g_strdelimit(text, "/", '-'), NULL);
    if (!midnight || g_date_time_get_year(midnight) < 1970 ||
        g_date_time_get_year(midnight) > LAST_YEAR)
        return false;
    g_strlcpy(last->date, date, sizeof last->date);
    g_strlcpy(last->zone, zone, sizeof last->zone);
    last->midnight_ns = g_date_time_to_unix(midnight) * NS_A_SECOND;
    return true;
}

const char *read_timestamp(const char *text, date_memory *last, arrival_kind *kind, int64_t *ns)
{
    if (!has_date(text)) {
        *kind = ARRIVAL_TIME_OF_DAY;
        const char *rest = read_time_of_day(text, ns);
        return rest && !*rest ? NULL : NOT_A_TIMESTAMP;
    }
    if (strnlen(text, DATE_LENGTH + 1) <= DATE_LENGTH || !strchr("Tt ", text[DATE_LENGTH]))
        return NOT_A_TIMESTAMP;
    const char *zone = read_time_of_day(text + DATE_LENGTH + 1, ns);
    if (zone && (g_str_equal(zone, "UTC") || g_str_equal(zone, "z")))
        zone = "Z";
    if (!zone || !recall_midnight(last, text, zone))
        return NOT_A_TIMESTAMP;
    *kind = *zone ? ARRIVAL_ZONED_TIMESTAMP : ARRIVAL_LOCAL_TIMESTAMP;
    *ns += last->midnight_ns;
    return NULL;
}
