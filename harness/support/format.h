/* Numbers for people: three significant digits, in ASCII. NaN is "-". */
#ifndef HARNESS_SUPPORT_FORMAT_H
#define HARNESS_SUPPORT_FORMAT_H

/* Returned by value, with nothing to free: printf("%s", format_count(n).text). */
typedef struct short_text {
    char text[32];
} short_text;

short_text format_number(double value);     /* 0.0123, 7, 12.3, 12345 */
short_text format_count(double value);      /* 950, 12.3k, 4.56M, 1.2G */
short_text format_duration(double ns);      /* 4.2 ns, 15 us, 1.25 ms, 2 s */
short_text format_bytes(double bytes);      /* 512 B, 1.5 MiB */
short_text format_percent(double fraction); /* 0.123 is 12.3% */

/* "s", or "" for one. */
static inline const char *plural(double count) { return count == 1 ? "" : "s"; }

#endif
