#include "explore/memory/trial.h"

#include "explore/core/thread.h"

ordering_trial trial;
site_survey surveyed;

static void survey(ordered_site met)
{
    for (size_t i = 0; i < surveyed.count; i++)
        if (surveyed.sites[i].site == met.site && surveyed.sites[i].operation == met.operation)
            return;
    if (surveyed.count < MAX_SURVEYED_SITES && !threads.alone)
        surveyed.sites[surveyed.count++] = met;
}

memory_order trial_adjust(operation_kind operation, memory_order order)
{
    if (trial.kind == TRIAL_ALL_SEQ_CST)
        return memory_order_seq_cst;
    if (trial.kind == TRIAL_SURVEY) {
        survey((ordered_site){current->site, operation, order});
    } else if (trial.change.site == current->site && trial.change.operation == operation) {
        if (trial.kind == TRIAL_ONE_ORDER)
            return trial.change.order;
        model_fence(memory_order_seq_cst);
    }
    return order;
}
