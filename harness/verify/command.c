/* poolbench verify */
#include "verify/command.h"

#include "report/report.h"
#include "support/format.h"
#include "support/progress.h"
#include "verify/output.h"
#include "verify/text.h"
#include "verify/token.h"

#include <errno.h>

#define SECONDS_FOR_A_POOL 10.0
#define SECONDS_FOR_ALL 36.0

typedef struct verification {
    check_options options;
    char *replay;
    gboolean gdb;
    token *replayed;
    char *folder;
    check_plan *plan;
    GPtrArray *chosen; /* the plan's targets that are in this shard */
    GPtrArray *results;
    progress *bar;
} verification;

static void verification_clear(verification *self)
{
    check_options_clear(&self->options);
    g_free(self->replay);
    g_clear_pointer(&self->replayed, token_free);
    g_free(self->folder);
    g_clear_pointer(&self->chosen, g_ptr_array_unref);
    g_clear_pointer(&self->results, g_ptr_array_unref);
    g_clear_pointer(&self->plan, check_plan_free);
    g_clear_pointer(&self->bar, progress_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(verification, verification_clear)

static gboolean parse_arguments(verification *self, int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(
        context, "Look for races, lost wake-ups, hangs, and tasks lost or run twice.\n"
                 "With no --pools and no --source, it checks every built-in design.");
    g_option_context_set_description(
        context, "Examples:\n"
                 "  poolbench verify\n"
                 "  poolbench verify --source adapter.c --source my_pool.c --budget 30\n"
                 "  poolbench verify --pools ring,elastic:core=2:max=5 --engines tsan --cc clang\n"
                 "  poolbench verify --pools mpmc --engines explore --schedules 1M --seed 7\n");
    const GOptionEntry entries[] = {
        {"replay", 0, 0, G_OPTION_ARG_STRING, &self->replay, "Run one finding again", "TOKEN"},
        {"gdb", 0, 0, G_OPTION_ARG_NONE, &self->gdb, "Replay in gdb, and stop at the fault"},
        {NULL}};
    return check_options_parse(&self->options, context, entries, &argc, &argv, error) &&
           (!self->gdb || self->replay || fail(error, EXIT_BAD_INPUT, "--gdb needs --replay"));
}

static void replace(char **option, const char *value)
{
    g_free(*option);
    *option = g_strdup(value);
}

/* The token stands in for the options that choose a pool, an engine and a scenario. */
static gboolean apply_token(verification *self, GError **error)
{
    check_options *options = &self->options;
    if (!(self->replayed = token_parse(self->replay, error)))
        return FALSE;
    if (!self->replayed->pool && !options->common.source.files)
        return fail(error, EXIT_BAD_INPUT, "--replay: this token needs the pool's --source files");
    replace(&options->common.pools, self->replayed->pool);
    replace(&options->engines, self->replayed->engine->name);
    replace(&options->scenarios, self->replayed->scenario);
    replace(&options->shard, NULL);
    return TRUE;
}

/* Shards take the pools in turn. One that would get none repeats a pool, with another seed. */
static void choose_targets(verification *self)
{
    check_plan *plan = self->plan;
    guint count = plan->targets->len, first = self->replayed ? count - 1 : plan->part.index - 1;
    self->chosen = g_ptr_array_new();
    plan->settings.seed += first / count;
    for (guint i = first; i < count || !self->chosen->len; i += plan->part.count)
        g_ptr_array_add(self->chosen, plan->targets->pdata[i % count]);
}

static void show_progress(void *context, double fraction, const char *engine_name)
{
    verification *self = context;
    const target *pool = self->chosen->pdata[self->results->len];
    progress_update(self->bar, (self->results->len + fraction) / self->chosen->len, "%s under %s",
                    pool->name, engine_name);
}

static gboolean prepare(verification *self, GError **error)
{
    const char *out = self->options.common.out;
    if ((self->replay && !apply_token(self, error)) ||
        (out && !(self->folder = output_folder(out, "verify", error))) ||
        !(self->plan = check_plan_new(&self->options, error)))
        return FALSE;
    choose_targets(self);
    check_settings *settings = &self->plan->settings;
    if (settings->seconds == 0 && !settings->schedules)
        settings->seconds = MIN(SECONDS_FOR_A_POOL, SECONDS_FOR_ALL / self->chosen->len);
    settings->replay = self->replayed ? self->replayed->schedule : NULL;
    settings->blames_earliest = !settings->scenarios;
    settings->on_progress = show_progress;
    settings->context = self;
    return TRUE;
}

static void add_replay_command(const verification *self, const target *pool, const check *failed)
{
    fault *found = failed->found;
    gboolean is_own = pool->origin == POOL_OWN;
    g_autofree char *label = pool_label(pool->name, failed->options);
    found->token = token_format(&(token){failed->engine, found->scenario, found->schedule,
                                         is_own && !*failed->options ? NULL : label});
    const source_options *source = &self->options.common.source;
    g_autofree char *files =
        source_options_format(is_own ? source : &(source_options){.cc = source->cc});
    g_autofree char *program = shell_join(WORDS(program_invocation_name));
    found->replay = g_strconcat(
        program, " verify", files, self->options.no_waivers ? " --no-waivers" : "",
        self->options.sequential ? " --sequential" : "", " --replay ", found->token, NULL);
}

static gboolean check_pools(verification *self, GError **error)
{
    self->results = g_ptr_array_new_with_free_func((GDestroyNotify)pool_result_free);
    self->bar = progress_new();
    for (guint i = 0; i < self->chosen->len; i++) {
        pool_result *result = check_target(self->chosen->pdata[i], &self->plan->settings, error);
        progress_clear(self->bar);
        if (!result)
            return FALSE;
        g_ptr_array_add(self->results, result);
        if (pool_result_failure(result))
            add_replay_command(self, self->chosen->pdata[i], pool_result_failure(result));
        g_autofree char *text = pool_result_text(result);
        g_print("%s%s", i ? "\n" : "", text);
    }
    return TRUE;
}

static exit_status summarise(const verification *self)
{
    guint counts[EXIT_UNCHECKED + 1] = {0}, total = self->results->len;
    exit_status status = EXIT_OK;
    for (guint i = 0; i < total; i++) {
        counts[pool_result_status(self->results->pdata[i])]++;
        status = worse_status(status, pool_result_status(self->results->pdata[i]));
    }
    if (self->replayed && status == EXIT_OK)
        g_print("\nThe fault did not happen again. That says nothing of other schedules.\n");
    else if (!self->replayed && (total > 1 || status != EXIT_FINDING))
        g_print("\n%u pool%s: %u passed, %u with a finding, %u not fully checked (seed "
                "%" G_GUINT64_FORMAT ").\n",
                total, plural(total), counts[EXIT_OK], counts[EXIT_FINDING], counts[EXIT_UNCHECKED],
                self->plan->settings.seed);
    return status;
}

exit_status verify_command(int argc, char **argv)
{
    g_auto(verification) self = {0};
    g_autoptr(GError) error = NULL;
    if (!parse_arguments(&self, argc, argv, &error) || !prepare(&self, &error) ||
        (self.gdb && !debug_target(self.chosen->pdata[0], &self.plan->settings, &error)) ||
        !check_pools(&self, &error))
        return print_error(error);
    exit_status status = summarise(&self);
    if (self.folder && !(write_results(self.folder, self.plan, self.results, status, &error) &&
                         report_folder(self.folder, &error)))
        status = worse_status(status, print_error(error));
    return status;
}
