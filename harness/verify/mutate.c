/* poolbench mutate */
#include "verify/command.h"

#include "support/format.h"
#include "support/interrupt.h"
#include "support/progress.h"
#include "verify/mirror.h"
#include "verify/mutation.h"
#include "verify/output.h"

#include <glib/gstdio.h>

#define SECONDS_FOR_A_MUTANT 10.0

typedef enum fate { KILLED, SURVIVED, EXPLAINED, UNCHECKED, INERT, UNUSED, LISTED, FATES } fate;
static const char *const fate_words[] = {"killed", "survived", "explained", "unchecked",
                                         "inert",  "unused",   "listed"};

typedef struct campaign {
    check_options options;
    char *only;
    gboolean list;
    char **only_files;
    char *folder;
    check_plan *plan;
    progress *bar;
    json_t *mutants;
    unsigned seen; /* mutants so far, other shards' too */
    exit_status status;
} campaign;

/* The mutants of one pool. */
typedef struct brood {
    campaign *run;
    const target *pool;
    mirror *copy;
    unsigned counts[FATES], done, total;
} brood;

static void campaign_clear(campaign *run)
{
    check_options_clear(&run->options);
    g_free(run->only);
    g_strfreev(run->only_files);
    g_free(run->folder);
    g_clear_pointer(&run->plan, check_plan_free);
    g_clear_pointer(&run->bar, progress_free);
    json_decref(run->mutants);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(campaign, campaign_clear)

static gboolean parse_arguments(campaign *run, int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(
        context,
        "Weaken each memory ordering, and delete each fence and wake-up, one at a time, and\n"
        "verify each mutant. One that survives is a gap in the check, or code that is\n"
        "stronger than it need be.");
    g_option_context_set_description(
        context, "Examples:\n"
                 "  poolbench mutate --source my_pool.c\n"
                 "  poolbench mutate --pools mpmc --engines explore --budget 3\n"
                 "  poolbench mutate --pools chase-lev --list\n");
    const GOptionEntry entries[] = {
        {"only", 0, 0, G_OPTION_ARG_FILENAME, &run->only,
         "Only mutants whose FILE:LINE contains one of these, such as deque.h or pool.c:42",
         "LIST"},
        {"list", 0, 0, G_OPTION_ARG_NONE, &run->list, "List the mutants, and run none"},
        {NULL}};
    const common_options *common = &run->options.common;
    return check_options_parse(&run->options, context, entries, &argc, &argv, error) &&
           (common->pools || common->source.files ||
            fail(error, EXIT_BAD_INPUT, "name a pool, with --pools or --source")) &&
           (!run->only || (run->only_files = list_split("--only", run->only, error))) &&
           (!common->out || (run->folder = output_folder(common->out, "mutate", error)));
}

/* Builds each engine only if those before it found nothing. Sets *note to what decided. */
static gboolean try_mutant(const brood *mutants, fate *outcome, char **note, GError **error)
{
    const GPtrArray *originals = mutants->pool->builds;
    double shares = 0;
    for (guint i = 0; i < originals->len; i++)
        shares += ((const build *)originals->pdata[i])->engine->share;
    *outcome = SURVIVED;
    for (guint i = 0; i < originals->len && *outcome != KILLED && !interrupted(); i++) {
        const engine *chosen = ((const build *)originals->pdata[i])->engine;
        g_autoptr(build) built = mirror_build(mutants->copy, chosen, error);
        if (!built)
            return FALSE;
        target mutant = *mutants->pool;
        g_autoptr(GPtrArray) builds = mutant.builds = g_ptr_array_new();
        g_ptr_array_add(builds, built);
        check_settings settings = mutants->run->plan->settings;
        settings.seconds *= chosen->share / shares;
        g_autoptr(pool_result) result = check_target(&mutant, &settings, error);
        if (built->program)
            g_unlink(built->program); /* it will never be wanted again */
        if (!result)
            return FALSE;
        const check *last = result->checks->pdata[result->checks->len - 1];
        if (pool_result_status(result) == EXIT_OK)
            continue;
        *outcome = last->found ? KILLED : UNCHECKED;
        g_free(*note);
        *note = last->found
                    ? g_strdup_printf("%s in %s, by %s", finding_kind_name(last->found->kind),
                                      last->found->scenario, chosen->name)
                    : g_strdup(last->unchecked);
    }
    return TRUE;
}

static void record(brood *mutants, const char *where, const mutation *change, fate outcome,
                   const char *note)
{
    campaign *run = mutants->run;
    g_autofree char *label = pool_label(mutants->pool->name, mutants->pool->options);
    mutants->counts[outcome]++;
    json_array_append_new(run->mutants,
                          json_pack("{so so so ss so}", "pool", json_text(label), "where",
                                    json_text(where), "change", json_text(change->summary), "fate",
                                    fate_words[outcome], "note", json_text(note)));
    progress_clear(run->bar);
    if (outcome != INERT)
        g_print("%-10s%s  %s%s%s%s\n", outcome == LISTED ? "" : fate_words[outcome], where,
                change->summary, note ? "  (" : "", note ? note : "", note ? ")" : "");
}

/* A design is not to blame for a part of the shared core that it never runs. */
static gboolean probe_survivor(const brood *mutants, const char *file, const mutation *change,
                               fate *outcome, char **note, GError **error)
{
    g_autofree char *text = mutation_probe(change, mirror_original_text(mutants->copy, file));
    g_autofree char *unused = NULL;
    fate probe = KILLED;
    if (!mirror_change(mutants->copy, file, text, error) ||
        (mirror_change_has_effect(mutants->copy) && !try_mutant(mutants, &probe, &unused, error)))
        return FALSE;
    if (probe == SURVIVED)
        *note = g_strdup("no schedule ran this code");
    if (probe == SURVIVED && mutants->pool->origin == POOL_BUILT_IN && is_in_shared_core(file))
        *outcome = UNUSED;
    return TRUE;
}

static gboolean judge(brood *mutants, const char *file, const char *where, const mutation *change,
                      GError **error)
{
    campaign *run = mutants->run;
    g_autofree char *text = mutation_apply(change, mirror_original_text(mutants->copy, file));
    g_autofree char *note = NULL;
    fate outcome = LISTED;
    if (!run->list) {
        progress_update(run->bar, (double)mutants->done++ / mutants->total, "%s", where);
        if (!mirror_change(mutants->copy, file, text, error))
            return FALSE;
        if (!mirror_change_has_effect(mutants->copy))
            outcome = INERT;
        else if (!try_mutant(mutants, &outcome, &note, error))
            return FALSE;
    }
    if (outcome == SURVIVED && !probe_survivor(mutants, file, change, &outcome, &note, error))
        return FALSE;
    gboolean is_explained = outcome == SURVIVED && change->reason;
    if (!interrupted())
        record(mutants, where, change, is_explained ? EXPLAINED : outcome,
               is_explained ? change->reason : note);
    return TRUE;
}

static gboolean is_chosen(const campaign *run, const char *where)
{
    for (char **part = run->only_files; part && *part; part++) {
        const char *found = strstr(where, *part);
        if (found && !g_ascii_isdigit(found[strlen(*part)]))
            return TRUE;
    }
    return !run->only_files;
}

/* Judges the mutants of this shard, or only counts them. */
static gboolean visit_mutants(brood *mutants, gboolean only_count, GError **error)
{
    campaign *run = mutants->run;
    unsigned seen = run->seen;
    g_auto(GStrv) files = mirror_files(mutants->copy);
    for (char **file = files; *file; file++) {
        g_autoptr(GPtrArray) changes = mutations_find(mirror_original_text(mutants->copy, *file));
        g_autofree char *path = short_path(*file);
        for (guint i = 0; i < changes->len && !interrupted(); i++) {
            const mutation *change = changes->pdata[i];
            g_autofree char *where = g_strdup_printf("%s:%u", path, change->line);
            if (!is_chosen(run, where) ||
                seen++ % run->plan->part.count + 1 != run->plan->part.index)
                continue;
            if (only_count)
                mutants->total++;
            else if (!judge(mutants, *file, where, change, error))
                return FALSE;
        }
    }
    run->seen = only_count ? run->seen : seen;
    return TRUE;
}

static void summarise(const brood *mutants)
{
    const unsigned *counts = mutants->counts;
    unsigned tried = counts[KILLED] + counts[SURVIVED] + counts[EXPLAINED] + counts[UNCHECKED];
    progress_clear(mutants->run->bar);
    if (mutants->run->list) {
        g_print("%s: %u mutant%s\n", mutants->pool->name, counts[LISTED], plural(counts[LISTED]));
        return;
    }
    g_print("%s: %u of %u mutants killed (%s); %u survived with a reason and %u without; %u could "
            "not be checked.\nLeft out: %u that change no code, and %u in shared code that it "
            "never runs.\n",
            mutants->pool->name, counts[KILLED], tried,
            format_percent((double)counts[KILLED] / tried).text, counts[EXPLAINED],
            counts[SURVIVED], counts[UNCHECKED], counts[INERT], counts[UNUSED]);
    exit_status status = counts[SURVIVED]    ? EXIT_FINDING
                         : counts[UNCHECKED] ? EXIT_UNCHECKED
                                             : EXIT_OK;
    mutants->run->status = worse_status(mutants->run->status, status);
}

/* A kill means nothing unless the pool itself passes. */
static gboolean check_original(const campaign *run, const target *pool, GError **error)
{
    if (pool->origin == POOL_PLUGIN)
        return fail(error, EXIT_BAD_INPUT, "%s is a prebuilt library, and has no source to mutate",
                    pool->name);
    if (!pool->facts->symbol)
        return fail(error, EXIT_UNCHECKED, "no engine can start; `poolbench verify` says why");
    if (run->list)
        return TRUE;
    g_autoptr(pool_result) result = check_target(pool, &run->plan->settings, error);
    exit_status status = result ? pool_result_status(result) : EXIT_OK;
    if (status != EXIT_OK)
        return fail(error, status, "%s does not pass unchanged; `poolbench verify` says why",
                    pool->name);
    return result != NULL;
}

static gboolean mutate_pool(campaign *run, const target *pool, GError **error)
{
    if (!check_original(run, pool, error))
        return FALSE;
    g_autoptr(mirror) copy = mirror_new(pool, run->plan->source, error);
    brood mutants = {run, pool, copy};
    if (!copy || !visit_mutants(&mutants, TRUE, error) || !visit_mutants(&mutants, FALSE, error))
        return FALSE;
    summarise(&mutants);
    return TRUE;
}

exit_status mutate_command(int argc, char **argv)
{
    g_auto(campaign) run = {.mutants = json_array()};
    g_autoptr(GError) error = NULL;
    if (!parse_arguments(&run, argc, argv, &error) ||
        !(run.plan = check_plan_new(&run.options, &error)))
        return print_error(error);
    check_settings *settings = &run.plan->settings;
    if (settings->seconds == 0 && !settings->schedules)
        settings->seconds = SECONDS_FOR_A_MUTANT;
    run.bar = progress_new();
    interrupt_defer();
    for (guint i = 0; i < run.plan->targets->len && !interrupted() && !error; i++)
        mutate_pool(&run, run.plan->targets->pdata[i], &error);
    progress_clear(run.bar);
    if (!error && !run.seen)
        fail(&error, run.only ? EXIT_BAD_INPUT : EXIT_UNCHECKED,
             "there is no ordering, fence or wake-up to mutate%s", run.only ? " under --only" : "");

    g_autoptr(json_t) document = check_plan_to_json(run.plan);
    json_object_set(document, "mutants", run.mutants);
    if (run.folder)
        write_json(run.folder, "mutate.json", document, error ? NULL : &error);
    return error ? worse_status(run.status, print_error(error)) : run.status;
}
