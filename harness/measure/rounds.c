#include "measure/rounds.h"

#include "support/clock.h"
#include "support/interrupt.h"
#include "support/progress.h"

#include <math.h>

typedef struct slot {
    cell *target;
    double seconds; /* that its last sample took; 0 before the first */
    bool set_back;  /* a sample could not be taken, after others were */
} slot;

typedef struct session {
    results *run;
    journal *log;
    progress *bar;
    sampling how;
    slot *slots;
    const cell *current;
    unsigned round;
    double started_at, budget_seconds;
} session;

/* A cell that has not run yet is taken to cost what the others do on average. */
static double seconds_left(const session *self)
{
    double known_seconds = 0, known = 0, unknown = 0;
    for (unsigned i = 0; i < self->run->cells->len; i++) {
        const slot *place = &self->slots[i];
        double wanted = results_samples_wanted(self->run, place->target);
        known_seconds += wanted * place->seconds;
        *(place->seconds > 0 ? &known : &unknown) += wanted;
    }
    double usual =
        known > 0 ? known_seconds / known : self->how.warm_up_seconds + self->how.timed_seconds;
    return known_seconds + unknown * usual;
}

static void show_progress(void *data)
{
    const session *self = data;
    double spent = clock_seconds() - self->started_at;
    double total = fmin(spent + seconds_left(self), self->budget_seconds);
    g_autofree char *name = cell_name(self->current);
    progress_update(self->bar, spent / total, "round %u of %u: %s", self->round + 1,
                    self->run->samples, name);
}

/* A scheduler that stops a job signals the child too, which is no crash of the pool's. */
static bool cut_short(const sample *taken) { return interrupted() && taken->status != CELL_OK; }

static gboolean observe(session *self, cell *target, GError **error)
{
    g_autoptr(sample) taken = observe_cell(target, &self->how, self->run->timeline);
    if (cut_short(taken))
        return TRUE;
    if (!journal_add_observation(self->log, target, taken, error))
        return FALSE;
    cell_add_observation(target, g_steal_pointer(&taken));
    return TRUE;
}

static void print_news(session *self, const cell *target, const char *news)
{
    g_autofree char *name = cell_name(target);
    progress_clear(self->bar);
    g_printerr("%s: %s\n", name, news);
}

/* A shortage that passes must not cost a cell the samples that it has. */
static bool note_setback(session *self, slot *place, const sample *taken)
{
    if (taken->status != CELL_FAILED || place->target->status != CELL_OK)
        return false;
    g_autofree char *news = g_strconcat("a sample could not be taken: ", taken->reason, NULL);
    if (!place->set_back)
        print_news(self, place->target, news);
    place->set_back = true;
    return true;
}

static gboolean measure(session *self, slot *place, GError **error)
{
    double start = clock_seconds();
    g_autoptr(sample) taken = take_sample(place->target, &self->how);
    place->seconds = clock_seconds() - start;
    if (cut_short(taken) || note_setback(self, place, taken))
        return TRUE;
    if (!journal_add_sample(self->log, place->target, taken, error))
        return FALSE;
    cell_add_sample(place->target, g_steal_pointer(&taken));
    return TRUE;
}

/* The observation comes first, so that even a run that is cut short scores no unchecked pool. */
static gboolean visit(session *self, slot *place, GError **error)
{
    cell *target = place->target;
    self->current = target;
    show_progress(self);
    if (!target->observed && !observe(self, target, error))
        return FALSE;
    if (cell_is_open(target) && !interrupted() && !measure(self, place, error))
        return FALSE;
    if (cell_status_is_finding(target->status))
        print_news(self, target, cell_status_name(target->status));
    return TRUE;
}

static void shuffle(slot *slots, unsigned count)
{
    for (unsigned i = count; i > 1; i--) {
        slot *chosen = &slots[g_random_int_range(0, (gint32)i)], last = slots[i - 1];
        slots[i - 1] = *chosen;
        *chosen = last;
    }
}

static bool must_stop(const session *self)
{
    return interrupted() || clock_seconds() - self->started_at >= self->budget_seconds;
}

static gboolean run_round(session *self, GError **error)
{
    shuffle(self->slots, self->run->cells->len);
    for (unsigned i = 0; i < self->run->cells->len && !must_stop(self); i++) {
        const cell *target = self->slots[i].target;
        if (cell_is_open(target) && target->samples->len <= self->round &&
            !visit(self, &self->slots[i], error))
            return FALSE;
    }
    return TRUE;
}

gboolean run_rounds(results *run, journal *log, double budget_seconds, bool *set_back,
                    GError **error)
{
    g_autofree slot *slots = g_new0(slot, run->cells->len);
    for (unsigned i = 0; i < run->cells->len; i++)
        slots[i].target = run->cells->pdata[i];
    g_autoptr(progress) bar = progress_new();
    session self = {.run = run,
                    .log = log,
                    .bar = bar,
                    .how = run->how,
                    .slots = slots,
                    .started_at = clock_seconds(),
                    .budget_seconds = budget_seconds};
    self.how.on_wait = show_progress;
    self.how.data = &self;
    for (; self.round < run->samples && !must_stop(&self); self.round++)
        if (!run_round(&self, error))
            return FALSE;
    for (unsigned i = 0; i < run->cells->len; i++)
        *set_back |= slots[i].set_back;
    return TRUE;
}
