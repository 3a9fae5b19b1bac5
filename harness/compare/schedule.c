#include "compare/schedule.h"

#include <math.h>

/* However suspect the others are, no cell gets less than this part of an even share. */
static const double LEAST_SHARE = 0.25;

/* Open cells share the time by these weights. A gate is there to find slowdowns, so time follows
 * the evidence of one, and leaves a cell where one is ruled out. */
static double weight(const contest *open)
{
    return open->cleared ? 0.25 : 1 + 500 * open->suspicion;
}

static double even_share(const GPtrArray *contests)
{
    double seconds = 0;
    for (guint i = 0; i < contests->len; i++)
        seconds += ((const contest *)contests->pdata[i])->seconds;
    return seconds / contests->len;
}

bool schedule_next(const GPtrArray *contests, double seconds_left, guint *index)
{
    double floor_seconds = LEAST_SHARE * even_share(contests);
    double least = INFINITY;
    for (guint i = 0; i < contests->len; i++) {
        const contest *each = contests->pdata[i];
        double pair_seconds = each->attempts ? each->seconds / each->attempts : 0;
        bool starved = !each->cleared && each->seconds <= floor_seconds;
        double served = starved ? each->seconds - floor_seconds : each->seconds / weight(each);
        if (!each->settled && pair_seconds < seconds_left && served < least) {
            least = served;
            *index = i;
        }
    }
    return isfinite(least);
}
