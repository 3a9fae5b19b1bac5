#include "explore/memory/trial.h"

#include "explore/core/thread.h"

ordering_trial trial;
site_survey surveyed;

/* The current operation's place in the survey, or the survey's length. */
static size_t find_site(operation_kind operation)
{
    size_t i = 0;
    while (i < surveyed.count &&
           (surveyed.sites[i].site != current->site || surveyed.sites[i].operation != operation))
        i++;
    return i;
}

static void survey(operation_kind operation, memory_order order)
{
    if (threads.alone || find_site(operation) < surveyed.count ||
        surveyed.count == MAX_SURVEYED_SITES)
        return;
    surveyed.spared[surveyed.count] = false;
    surveyed.sites[surveyed.count++] = (ordered_site){current->site, operation, order};
}

static bool is_spared(operation_kind operation)
{
    size_t index = find_site(operation);
    return index < surveyed.count && surveyed.spared[index];
}

memory_order trial_adjust(operation_kind operation, memory_order order)
{
    bool is_changed = trial.change.site == current->site && trial.change.operation == operation;
    if (trial.kind == TRIAL_ALL_SEQ_CST ||
        (trial.kind == TRIAL_SOME_SEQ_CST && !is_spared(operation)))
        return memory_order_seq_cst;
    if (trial.kind == TRIAL_ONE_ORDER && is_changed)
        return trial.change.order;
    if (trial.kind == TRIAL_ONE_FENCE && is_changed)
        model_fence(memory_order_seq_cst);
    if (trial.kind == TRIAL_SURVEY)
        survey(operation, order);
    return order;
}
