#include "kit/answer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void answer_give_verdict(workload_answer *answer, answer_verdict verdict, const char *format, ...)
{
    if (answer->verdict != ANSWER_RIGHT)
        return;
    answer->verdict = verdict;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(answer->reason, sizeof answer->reason, format, arguments);
    va_end(arguments);
}

void answer_expect_result(workload_answer *answer, uint64_t result, uint64_t expected)
{
    answer->result = result;
    if (result != expected)
        answer_give_verdict(answer, ANSWER_WRONG, "the result is %" PRIu64 ", not %" PRIu64, result,
                            expected);
}

void answer_add_metric(workload_answer *answer, const char *name, double value)
{
    size_t index = 0;
    while (index < answer->metric_count && strcmp(answer->metrics[index].name, name) != 0)
        index++;
    if (index == ANSWER_MAX_METRICS) {
        answer_give_verdict(answer, ANSWER_FAILED, "no room for the metric %s", name);
        return;
    }
    answer_metric *metric = &answer->metrics[index];
    if (index == answer->metric_count) {
        *metric = (answer_metric){.name = name};
        answer->metric_count++;
    }
    metric->value += (value - metric->value) / (double)++metric->count;
}

void answer_add_event(workload_answer *answer, answer_event event)
{
    answer_events *events = &answer->events;
    /* All at once: pages that no event reaches are never touched. */
    if (!events->items && (events->items = calloc(ANSWER_MAX_EVENTS, sizeof event)))
        events->capacity = ANSWER_MAX_EVENTS;
    if (events->items && events->count < events->capacity)
        events->items[events->count++] = event;
    else
        events->left_out++;
}

histogram *answer_histogram_named(workload_answer *answer, const char *name)
{
    for (size_t i = 0; i < answer->histogram_count; i++)
        if (strcmp(answer->histograms[i].name, name) == 0)
            return answer->histograms[i].values;
    histogram *values =
        answer->histogram_count < ANSWER_MAX_HISTOGRAMS ? calloc(1, sizeof *values) : NULL;
    if (values)
        answer->histograms[answer->histogram_count++] = (answer_histogram){name, values};
    else
        answer_give_verdict(answer, ANSWER_FAILED, "no room for the histogram %s", name);
    return values;
}

void answer_forget(workload_answer *answer)
{
    answer->metric_count = 0;
    for (size_t i = 0; i < answer->histogram_count; i++)
        memset(answer->histograms[i].values, 0, sizeof(histogram));
}

void answer_free(workload_answer *answer)
{
    for (size_t i = 0; i < answer->histogram_count; i++)
        free(answer->histograms[i].values);
    free(answer->events.items);
    free(answer->timeline.items);
    answer->histogram_count = 0;
    answer->events = answer->timeline = (answer_events){0};
}
