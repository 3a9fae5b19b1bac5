#include "report/quantity.h"

#include <math.h>
#include <string.h>

short_text quantity(double value, chart_unit unit)
{
    static short_text (*const formats[])(double) = {[CHART_NUMBER] = format_count,
                                                    [CHART_NANOSECONDS] = format_duration,
                                                    [CHART_BYTES] = format_bytes,
                                                    [CHART_SHARE] = format_percent,
                                                    [CHART_FACTOR] = format_number};
    if (!isfinite(value))
        return (short_text){"–"};
    short_text out = formats[unit](value);
    char *micro = strstr(out.text, "us");
    if (micro)
        g_strlcpy(micro, "µs", sizeof out.text - (size_t)(micro - out.text));
    if (unit == CHART_FACTOR)
        g_strlcat(out.text, "×", sizeof out.text);
    return out;
}

short_text plain_number(double value)
{
    short_text out = {"NaN"};
    if (isfinite(value))
        g_ascii_formatd(out.text, sizeof out.text, "%.9g", value);
    return out;
}
