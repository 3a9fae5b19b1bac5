#include "explore/search/diagnose.h"

#include "explore/search/minimise.h"
#include "explore/search/random.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define SEARCH_EFFORT ((uint64_t)16 << 20)
#define MAX_SEARCHES 8
#define MAX_CURES 2
#define MAX_NAMED_SITES 6

typedef struct diagnosis {
    run_settings settings;
    symptom wanted;
    const script *faulty;
    unsigned searches, cures;
    unsigned schedules;     /* of the last search */
    ordering_trial partial; /* the first change that mends this schedule but not all */
} diagnosis;

static bool replay_fails(diagnosis *self, ordering_trial change)
{
    self->settings.trial = change;
    return run_schedule(&self->settings, follow(self->faulty)) == VERDICT_FAULT;
}

/* Under the change of the last replay. To turn the fault into another is no cure. */
static bool search_fails(diagnosis *self)
{
    self->searches++;
    self->schedules = 0;
    for (uint64_t spent = 0; spent < SEARCH_EFFORT; spent += run_cost()) {
        unsigned seed = ++self->schedules;
        chooser strategy =
            seed % 4 ? simply_at_random(self->faulty, seed) : near_to(self->faulty, seed);
        if (self->settings.trial.kind == TRIAL_ALL_SEQ_CST
                ? reproduces(&self->settings, strategy, self->wanted)
                : run_schedule(&self->settings, strategy) == VERDICT_FAULT)
            return true;
    }
    return false;
}

static const char *describe_change(ordering_trial change)
{
    static const char *const operations[] = {[OPERATION_LOAD] = "load",
                                             [OPERATION_STORE] = "store",
                                             [OPERATION_UPDATE] = "read-modify-write",
                                             [OPERATION_FAILED_EXCHANGE] =
                                                 "failed compare-exchange",
                                             [OPERATION_FENCE] = "fence"};
    static char text[160];
    const char *operation = operations[change.change.operation];
    if (change.kind == TRIAL_ONE_FENCE)
        snprintf(text, sizeof text, "A seq_cst fence before the %s at @0x%" PRIxPTR, operation,
                 change.change.site);
    else
        snprintf(text, sizeof text, "Strengthening the %s at @0x%" PRIxPTR " to %s", operation,
                 change.change.site, order_name(change.change.order));
    return text;
}

static bool try_change(diagnosis *self, ordering_trial change)
{
    if (self->cures == MAX_CURES || self->searches == MAX_SEARCHES || replay_fails(self, change))
        return false;
    if (search_fails(self)) {
        if (self->partial.kind == TRIAL_NONE)
            self->partial = change;
        return false;
    }
    char text[256];
    snprintf(text, sizeof text, "%s makes it go away, in this schedule and in %u others.",
             describe_change(change), self->schedules);
    protocol_remark(text);
    self->cures++;
    return true;
}

static bool strengthens(const ordered_site *site, memory_order order)
{
    bool reads = site->operation != OPERATION_STORE;
    bool writes = site->operation != OPERATION_LOAD && site->operation != OPERATION_FAILED_EXCHANGE;
    if (order == memory_order_seq_cst)
        return site->order != order;
    if (order == memory_order_acq_rel)
        return reads && writes && site->order < order;
    return site->order == memory_order_relaxed && (order == memory_order_acquire ? reads : writes);
}

/* The weakest ordering that is enough. */
static void try_orders(diagnosis *self, ordered_site site)
{
    for (memory_order order = memory_order_acquire; order <= memory_order_seq_cst; order++)
        if (strengthens(&site, order) &&
            try_change(self, (ordering_trial){TRIAL_ONE_ORDER, {site.site, site.operation, order}}))
            return;
}

/* Starts from seq_cst everywhere, and gives each site its own ordering back if it can. */
static void name_sites_needed_together(diagnosis *self)
{
    char text[512] = "No one stronger ordering or fence makes it go away.";
    size_t length = strlen(text), named = 0;
    ordering_trial some = {.kind = TRIAL_SOME_SEQ_CST};
    bool is_ruled_out = !replay_fails(self, some);
    for (size_t i = 0; i < surveyed.count && is_ruled_out; i++) {
        surveyed.spared[i] = true;
        surveyed.spared[i] = !replay_fails(self, some);
        if (!surveyed.spared[i] && named++ < MAX_NAMED_SITES)
            length +=
                (size_t)snprintf(text + length, sizeof text - length, "%s @0x%" PRIxPTR,
                                 named == 1 ? " This schedule is ruled out by seq_cst at" : " and",
                                 surveyed.sites[i].site);
    }
    if (named)
        snprintf(text + length, sizeof text - length, "%s together.",
                 named > MAX_NAMED_SITES ? " and elsewhere" : "");
    protocol_remark(text);
}

static void look_for_cures(diagnosis *self)
{
    replay_fails(self, (ordering_trial){.kind = TRIAL_SURVEY});
    for (size_t i = 0; i < surveyed.count; i++)
        try_orders(self, surveyed.sites[i]);
    bool order_is_enough = self->cures > 0;
    self->searches = 0;
    for (size_t i = 0; i < surveyed.count && !order_is_enough; i++)
        if (surveyed.sites[i].operation != OPERATION_FAILED_EXCHANGE)
            try_change(self, (ordering_trial){TRIAL_ONE_FENCE, surveyed.sites[i]});
    if (self->cures > 0)
        return;
    char text[256];
    if (self->partial.kind == TRIAL_NONE) {
        name_sites_needed_together(self);
        return;
    }
    snprintf(text, sizeof text, "%s rules out this schedule, but others still fail.",
             describe_change(self->partial));
    protocol_remark(text);
}

void diagnose(const run_settings *settings, symptom wanted, const script *faulty)
{
    diagnosis self = {hasty_settings(settings, wanted), wanted, faulty};
    self.settings.trial.kind = TRIAL_ALL_SEQ_CST;
    self.settings.stale_loads = false;
    if (reproduces(&self.settings, follow(faulty), wanted)) {
        protocol_remark("It also happens under sequential consistency.");
    } else if (search_fails(&self)) {
        protocol_remark("It also happens under sequential consistency, in another schedule.");
    } else {
        char text[160];
        snprintf(text, sizeof text,
                 "It does not happen under sequential consistency, in this schedule or in %u "
                 "others: an ordering is too weak.",
                 self.schedules);
        protocol_remark(text);
        self.settings.stale_loads = settings->stale_loads;
        look_for_cures(&self);
    }
}
