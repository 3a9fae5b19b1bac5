#include "explore/search/exhaustive.h"

#include "explore/core/scheduler.h"

#define HIGHEST_BOUND 6

static struct {
    exhaustive_search *search;
    size_t position;
    unsigned spent;
} walk;

static bit_set free_answers(choice_kind kind, bit_set options, unsigned usual)
{
    if (kind == CHOICE_WAITER || kind == CHOICE_SCENARIO)
        return options;
    return kind == CHOICE_NEXT ? options & scheduler.runnable : bit(usual);
}

static unsigned answer_from_path(choice_kind kind, bit_set options, unsigned usual)
{
    exhaustive_search *search = walk.search;
    if (kind == CHOICE_PATIENCE || kind == CHOICE_SCENARIO)
        options &= bits_below(2);
    bit_set costless = free_answers(kind, options, usual);
    if (walk.spent == search->bound)
        options = costless;
    if (!has_several(options) || search->stopped)
        return usual;
    if (walk.position == search->depth && search->depth < MAX_BRANCHES)
        search->path[search->depth++] = (branch){options, options & ~bit(usual), usual};
    if (walk.position == MAX_BRANCHES || search->path[walk.position].options != options) {
        search->stopped = true;
        return usual;
    }
    unsigned answer = search->path[walk.position++].answer;
    walk.spent += !(costless & bit(answer));
    return answer;
}

static void backtrack(exhaustive_search *search)
{
    while (search->depth > 0 && !search->path[search->depth - 1].untried)
        search->depth--;
    if (search->depth > 0) {
        branch *last = &search->path[search->depth - 1];
        last->answer = take_lowest(&last->untried);
    } else {
        search->stopped = search->bound++ == HIGHEST_BOUND;
    }
}

verdict exhaustive_run_next(exhaustive_search *search, const run_settings *settings)
{
    walk.search = search;
    walk.position = walk.spent = 0;
    verdict result = run_schedule(settings, answer_from_path);
    if (result != VERDICT_PASSED || choices.cut_short || walk.position != search->depth)
        search->stopped = true;
    if (!search->stopped)
        backtrack(search);
    return result;
}
