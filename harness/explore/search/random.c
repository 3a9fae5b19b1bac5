#include "explore/search/random.h"

#include "explore/core/scheduler.h"
#include "explore/core/spin.h"
#include "explore/search/follow.h"

#define MAX_CHANGE_POINTS 4
#define MAX_PATIENT_SPINS 8
#define TYPICAL_LENGTH 60
#define SMALLEST_PAGE 4096
#define FIRST_LOW_PRIORITY (1U << 30)

typedef enum style { RANDOM_WALK, WALK_WITH_STALLS, BY_STEP, BY_LINE, STYLES } style;

/* Which loads are stale: any, those at some lines, or those of some variables. */
typedef enum lag { LAG_ANYWHERE, LAG_BY_LINE, LAG_BY_VARIABLE, LAGS } lag;

/* Odds are out of 256. */
static struct {
    uint64_t random;
    style style;
    unsigned preempt_odds, stale_odds, surprise_odds, timeout_odds;
    unsigned patience, patient_spins;
    uint64_t salt;
    unsigned line_odds;
    unsigned steps, change_points[MAX_CHANGE_POINTS];
    unsigned priorities[MAX_THREADS], lowest_priority;
    bit_set ranked;
    lag lag;
    unsigned simple_odds;
    bit_set stalled;
    unsigned stall_odds, resume_odds;
    chooser guide;
} plan;

static unsigned below(unsigned count)
{
    return (unsigned)((next_random(&plan.random) >> 32) * count >> 32);
}

static bool happens(unsigned odds) { return odds && below(256) < odds; }

#define ONE_OF(...)                                                                                \
    (((const unsigned[]){__VA_ARGS__})[below(sizeof((unsigned[]){__VA_ARGS__}) / sizeof(unsigned))])

static unsigned any_of(bit_set options)
{
    unsigned count = 0;
    for (bit_set rest = options; rest; rest &= rest - 1)
        count++;
    for (unsigned skipped = below(count); skipped > 0; skipped--)
        take_lowest(&options);
    return lowest(options);
}

static unsigned first_in_rank(bit_set options)
{
    for (bit_set fresh = options & ~plan.ranked; fresh;)
        plan.priorities[take_lowest(&fresh)] = FIRST_LOW_PRIORITY + 1 + below(1 << 16);
    plan.ranked |= options;
    unsigned best = take_lowest(&options);
    while (options) {
        unsigned other = take_lowest(&options);
        if (plan.priorities[other] > plan.priorities[best])
            best = other;
    }
    return best;
}

/* The same all through a schedule, for each key. */
static bool is_picked(uintptr_t key, unsigned odds)
{
    return hash_to((key ^ plan.salt) * plan.salt, 8) < odds;
}

static bool is_change_point(void)
{
    if (plan.style == BY_LINE)
        return is_picked(current->site, plan.line_odds) && happens(128);
    plan.steps++;
    for (unsigned i = 0; i < MAX_CHANGE_POINTS; i++)
        if (plan.change_points[i] == plan.steps)
            return true;
    return false;
}

/* One thread at a time stands still, often until no other can go on. */
static bit_set without_stalled(choice_kind kind, bit_set ready)
{
    if (plan.stalled & bit(current->id) || happens(kind == CHOICE_YIELD ? 32 : plan.resume_odds))
        plan.stalled = 0;
    if (kind == CHOICE_PREEMPT && !plan.stalled && happens(plan.stall_odds))
        plan.stalled = bit(current->id);
    if (!(ready & ~plan.stalled))
        plan.stalled = 0;
    return ready & ~plan.stalled;
}

static unsigned walk(choice_kind kind, bit_set ready, unsigned usual)
{
    if (kind == CHOICE_PREEMPT && ready & bit(usual) && !happens(plan.preempt_odds))
        return usual;
    return any_of(has_several(ready) ? ready & ~bit(current->id) : ready);
}

static unsigned pick_thread(choice_kind kind, bit_set options, unsigned usual)
{
    bit_set ready = options & scheduler.runnable, waiting = options & ~ready;
    if (waiting && happens(plan.timeout_odds)) {
        unsigned sleeper = any_of(waiting);
        plan.ranked &= ~bit(sleeper);
        return sleeper;
    }
    if (plan.style == RANDOM_WALK)
        return walk(kind, ready, usual);
    if (plan.style == WALK_WITH_STALLS)
        return walk(kind, without_stalled(kind, ready), usual);
    if (kind == CHOICE_YIELD || (kind == CHOICE_PREEMPT && is_change_point())) {
        plan.priorities[current->id] = plan.lowest_priority--;
        plan.ranked |= bit(current->id);
    }
    return first_in_rank(ready);
}

/* A fault mostly needs one load or one variable to be stale, and its neighbours to be fresh. */
static unsigned pick_age(bit_set ages)
{
    /* Only a variable's place in its page is sure to be the same in a replay. */
    uintptr_t variable = (uintptr_t)current->last_object % SMALLEST_PAGE;
    if (plan.lag == LAG_BY_VARIABLE)
        return is_picked(variable, 56) && happens(240) ? highest(ages) : 0;
    bool is_stale = plan.lag == LAG_BY_LINE ? is_picked(current->site, 80) && happens(192)
                                            : happens(plan.stale_odds);
    return is_stale ? any_of(ages & ~bit(0)) : 0;
}

static unsigned pick_patience(void)
{
    if (spin.patience_wasted || plan.patient_spins == MAX_PATIENT_SPINS || !happens(160))
        return 0;
    plan.patient_spins++;
    return plan.patience;
}

static unsigned answer_at_random(choice_kind kind, bit_set options, unsigned usual)
{
    switch (kind) {
    case CHOICE_PREEMPT:
    case CHOICE_NEXT:
    case CHOICE_YIELD:
        return pick_thread(kind, options, usual);
    case CHOICE_STALE:
        return pick_age(options);
    case CHOICE_SURPRISE:
        return happens(plan.surprise_odds);
    case CHOICE_PATIENCE:
        return pick_patience();
    case CHOICE_MACHINE:
        return happens(128) ? any_of(options) : usual;
    default:
        return happens(plan.simple_odds) ? usual : any_of(options);
    }
}

chooser at_random(uint64_t seed, unsigned length, unsigned patience)
{
    plan.random = seed;
    plan.style = (style)below(STYLES);
    plan.preempt_odds = ONE_OF(4, 16, 40, 80, 128);
    plan.stale_odds = ONE_OF(0, 24, 96, 224);
    plan.lag = (lag)below(LAGS);
    plan.surprise_odds = ONE_OF(0, 0, 0, 16, 64);
    plan.timeout_odds = ONE_OF(0, 0, 2, 8, 40);
    plan.patience = patience;
    plan.salt = next_random(&plan.random) | 1;
    plan.line_odds = ONE_OF(8, 20, 48);
    for (unsigned i = 0, depth = 1 + below(MAX_CHANGE_POINTS); i < MAX_CHANGE_POINTS; i++)
        plan.change_points[i] = i < depth ? 1 + below(length + 1) : 0;
    plan.patient_spins = plan.steps = plan.simple_odds = 0;
    plan.lowest_priority = FIRST_LOW_PRIORITY;
    plan.stall_odds = ONE_OF(8, 24, 64);
    plan.resume_odds = ONE_OF(0, 0, 4);
    plan.ranked = plan.stalled = 0;
    return answer_at_random;
}

chooser simply_at_random(const script *model, uint64_t seed)
{
    at_random(seed, TYPICAL_LENGTH, script_highest(model, CHOICE_PATIENCE));
    plan.simple_odds = ONE_OF(0, 96, 192);
    return answer_at_random;
}

static unsigned answer_near_guide(choice_kind kind, bit_set options, unsigned usual)
{
    unsigned guided = plan.guide(kind, options, usual);
    if (kind == CHOICE_SCENARIO || kind == CHOICE_MACHINE || kind == CHOICE_PATIENCE)
        return guided;
    if (guided != usual)
        return happens(240) ? guided : usual;
    return kind == CHOICE_STALE || happens(plan.line_odds) ? answer_at_random(kind, options, usual)
                                                           : usual;
}

chooser near_to(const script *guide, uint64_t seed)
{
    at_random(seed, 0, 0);
    plan.style = RANDOM_WALK;
    plan.guide = follow(guide);
    return answer_near_guide;
}
