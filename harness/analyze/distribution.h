/* The distributions behind the intervals. Private to analyze/. */
#ifndef ANALYZE_DISTRIBUTION_H
#define ANALYZE_DISTRIBUTION_H

#include <glib.h>

/* A count from 0 to `total`, symmetric about its middle, when nothing but chance is at work. */
typedef struct null_count {
    size_t total;
    double *mass;     /* the chance of each count; NULL where the normal curve stands in */
    double deviation; /* of that normal curve */
} null_count;

null_count null_count_of_signs(size_t samples);
null_count null_count_of_signed_ranks(size_t pairs);
null_count null_count_of_rank_sums(size_t a_count, size_t b_count);
void null_count_clear(null_count *null);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(null_count, null_count_clear)

/* The chance of a count of at most `count`. */
double null_count_tail(const null_count *null, size_t count);

/* How many of `total` sorted values an interval may leave out at each end, and its coverage then.
 */
size_t null_count_trim(const null_count *null, double confidence, double *coverage);

/* The t for which Student's distribution has `confidence` between -t and t. */
double student_bound(size_t freedom, double confidence);

#endif
