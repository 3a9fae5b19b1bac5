#include "verify/checker.h"

#include "source/shortage.h"
#include "support/clock.h"
#include "verify/records.h"

#include <errno.h>
#include <math.h>
#include <sys/personality.h>
#include <unistd.h>

#define BLAME_SECONDS 0.5
#define SILENCE_SECONDS 60
#define OVERRUN_SECONDS 300 /* for the one run of each scenario that no budget cuts short */

/* One engine on one set of options, as `parts` children side by side. */
typedef struct stage {
    const target *pool;
    const build *built;
    const check_settings *settings;
    const char *options;
    gboolean is_variant;
    double seconds;
    guint64 schedules;
    unsigned parts;
    double done_before, weight; /* as shares of the pool's work */
} stage;

void target_free(target *pool)
{
    g_free(pool->name);
    g_free(pool->options);
    g_free(pool->plugin);
    g_clear_pointer(&pool->builds, g_ptr_array_unref);
    g_clear_pointer(&pool->facts, pool_facts_free);
    g_free(pool);
}

static void add_text(GStrvBuilder *words, const char *name, const char *value)
{
    g_autofree char *word = value ? g_strconcat(name, "=", value, NULL) : NULL;
    words_add(words, WORDS(word));
}

static void add_number(GStrvBuilder *words, const char *name, guint64 value)
{
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT, value);
    add_text(words, name, text);
}

static guint64 seed_of(const stage *work, unsigned part)
{
    g_autofree char *text =
        g_strdup_printf("%" G_GUINT64_FORMAT " %u %s", work->settings->seed, part, work->options);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
    digest[16] = '\0';
    return g_ascii_strtoull(digest, NULL, 16);
}

/* `mode` is one more argument to set, or NULL. */
static char **child_arguments(const stage *work, unsigned part, const char *mode)
{
    const check_settings *settings = work->settings;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, work->built->program);
    add_text(words, ARGUMENT_DESIGN, work->pool->origin == POOL_BUILT_IN ? work->pool->name : NULL);
    add_text(words, ARGUMENT_PLUGIN, work->pool->plugin);
    add_text(words, ARGUMENT_OPTIONS, work->options);
    add_text(words, ARGUMENT_VARIANT, work->is_variant ? "1" : NULL);
    add_text(words, ARGUMENT_SCENARIOS, settings->scenarios);
    add_text(words, ARGUMENT_NO_WAIVERS, settings->no_waivers ? "1" : NULL);
    add_text(words, ARGUMENT_SEQUENTIAL, settings->sequential ? "1" : NULL);
    add_text(words, ARGUMENT_REPLAY, settings->replay);
    add_number(words, ARGUMENT_SEED, seed_of(work, part));
    add_number(words, ARGUMENT_PART, part);
    add_number(words, ARGUMENT_PARTS, work->parts);
    add_number(words, ARGUMENT_TIME, (guint64)ceil(work->seconds * 1e3));
    add_number(words, ARGUMENT_SCHEDULES, (work->schedules + work->parts - 1) / work->parts);
    if (mode)
        add_text(words, mode, "1");
    return g_strv_builder_end(words);
}

/* Sanitizers die at start where addresses are too random. Where this is refused, the canary tells.
 */
static void fix_addresses(void)
{
    personality((unsigned long)personality(0xffffffff) | ADDR_NO_RANDOMIZE);
}

static gboolean start_parts(const stage *work, const char *mode, child_set *children,
                            GError **error)
{
    fix_addresses();
    for (unsigned part = 0; part < work->parts; part++) {
        g_auto(GStrv) argv = child_arguments(work, part, mode);
        child_spec spec = {.argv = (const char *const *)argv,
                           .environment = WORDS(work->built->engine->sanitizer_options),
                           .stall_seconds = SILENCE_SECONDS,
                           .limit_seconds =
                               work->seconds > 0 ? work->seconds + OVERRUN_SECONDS : 0};
        if (!child_set_start(children, &spec, NULL, error))
            return FALSE;
    }
    return TRUE;
}

/* The first finding ends the other children. */
static check *run_stage(const stage *work, const char *mode, GError **error)
{
    const check_settings *settings = work->settings;
    g_autoptr(check) done = check_new(work->built->engine, work->options);
    g_autoptr(child_set) children = child_set_new();
    double start = clock_seconds();
    if (!start_parts(work, mode, children, error))
        return NULL;
    g_autoptr(locator) places =
        locator_new(work->built->program, (const char *const *)work->built->own_files);
    while (child_set_running(children) && !done->found) {
        g_autoptr(child_result) child = child_set_wait(children, 0.2, NULL);
        done->seconds = clock_seconds() - start;
        if (child && !transcript_read(child, places, done, work->pool->facts, error))
            return NULL;
        double fraction = work->seconds > 0 ? MIN(1, done->seconds / work->seconds) : 0;
        if (settings->on_progress)
            settings->on_progress(settings->context, work->done_before + work->weight * fraction,
                                  work->built->engine->name);
    }
    return g_steal_pointer(&done);
}

static char *explain_missed_canary(const check *done)
{
    if (!done->unchecked)
        return g_strdup("the sanitizer did not report a deliberate fault");
    if (memory_is_capped())
        return g_strdup("the sanitizer cannot start, since it reserves terabytes of address space "
                        "and memory is capped by `ulimit -v` or `ulimit -d`");
    return g_strconcat("the sanitizer cannot start: ", done->unchecked, NULL);
}

gboolean prove_sanitizer(build *built, GError **error)
{
    if (built->unchecked || !engine_has_sanitizer(built->engine))
        return TRUE;
    g_autoptr(pool_facts) facts = pool_facts_new();
    target any = {*built->own_files ? POOL_OWN : POOL_BUILT_IN, (char *)pb_design_at(0)->name,
                  .facts = facts};
    stage work = {&any, built, &(check_settings){0}, "", .parts = 1};
    g_autoptr(check) done = run_stage(&work, ARGUMENT_CANARY, error);
    if (!done)
        return FALSE;
    if (!done->found || done->found->kind == FINDING_CRASH || !done->found->steps->len)
        built->unchecked = explain_missed_canary(done);
    return TRUE;
}

gboolean describe_target(target *pool, GError **error)
{
    /* The later engines ask less of the pool. */
    for (guint i = pool->builds->len; i-- && !pool->facts->scenarios->len;) {
        const build *built = pool->builds->pdata[i];
        if (!built->program)
            continue;
        stage work = {pool, built, &(check_settings){0}, pool->options, .parts = 1};
        g_autoptr(check) done = run_stage(&work, ARGUMENT_DESCRIBE, error);
        if (!done)
            return FALSE;
    }
    return TRUE;
}

static const char *why_not(const target *pool, const build *built)
{
    if (pool->origin == POOL_PLUGIN && built->engine->needs_source)
        return "the pool is a prebuilt library, whose synchronisation this engine cannot see";
    return built->unchecked;
}

static unsigned shares_from(const target *pool, guint first)
{
    unsigned shares = 0;
    for (guint i = first; i < pool->builds->len; i++) {
        const build *built = pool->builds->pdata[i];
        shares += why_not(pool, built) ? 0 : built->engine->share;
    }
    return shares;
}

/* A basic fault also breaks the scenarios that come after its own, and the finding would then offer
 * a waiver that hides nothing. So this gives the earlier scenarios a moment to show the fault. */
static gboolean blame_earliest(stage work, check *done, GError **error)
{
    const GPtrArray *known = work.pool->facts->scenarios;
    check_settings settings = *work.settings;
    work.settings = &settings;
    work.seconds = work.seconds > 0 ? MIN(work.seconds, BLAME_SECONDS) : BLAME_SECONDS;
    settings.on_progress = NULL;
    while (done->found->waiver) {
        g_autoptr(GString) earlier = g_string_new("");
        for (guint i = 0; i < known->len && !g_str_equal(known->pdata[i], done->found->scenario);
             i++)
            g_string_append_printf(earlier, "%s,", (const char *)known->pdata[i]);
        settings.scenarios = earlier->str;
        g_autoptr(check) again = run_stage(&work, NULL, error);
        if (!again || !again->found)
            return again != NULL;
        fault_free(done->found);
        done->found = g_steal_pointer(&again->found);
    }
    return TRUE;
}

/* The pool's options, and then its variants if it was given none. */
static gboolean run_engine(stage work, pool_result *result, GError **error)
{
    const GPtrArray *variants = work.pool->facts->variants;
    guint count = *work.options || work.settings->replay ? 1 : 1 + variants->len;
    double end = clock_seconds() + work.seconds, least = work.seconds / count / 2;
    work.schedules = (work.schedules + count - 1) / count;
    work.weight /= count;
    for (guint i = 0; i < count; i++, work.done_before += work.weight) {
        if (work.seconds > 0)
            work.seconds = MAX(least, (end - clock_seconds()) / (count - i));
        work.is_variant = i > 0;
        work.options = i ? variants->pdata[i - 1] : work.options;
        check *done = run_stage(&work, NULL, error);
        if (!done)
            return FALSE;
        g_ptr_array_add(result->checks, done);
        if (done->found && work.settings->blames_earliest)
            return blame_earliest(work, done, error);
        if (check_status(done) != EXIT_OK)
            break;
    }
    return TRUE;
}

/* Those in the user's files, or in a design's own. */
static char **find_unreached(const target *pool, const build *built, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)built->own_files);
    if (pool->origin == POOL_BUILT_IN && pool->facts->symbol) {
        g_auto(GStrv) used = build_files_behind(built, pool->facts->symbol, error);
        if (!used)
            return NULL;
        for (char **file = used; *file; file++)
            if (!is_in_shared_core(*file))
                g_strv_builder_add(words, *file);
    }
    g_auto(GStrv) files = g_strv_builder_end(words);
    g_autoptr(locator) places = locator_new(built->program, (const char *const *)files);
    g_autoptr(GHashTable) calls = locate_blocking_calls(places, (const char *const *)files);
    g_autoptr(GList) sites = g_list_sort(g_hash_table_get_keys(calls), (GCompareFunc)g_strcmp0);
    for (const GList *site = sites; site; site = site->next) {
        g_autofree char *text =
            g_strconcat(g_hash_table_lookup(calls, site->data), " at ", site->data, NULL);
        if (!g_hash_table_contains(pool->facts->reached, site->data))
            g_strv_builder_add(words, text);
    }
    return g_strv_builder_end(words);
}

pool_result *check_target(const target *pool, const check_settings *settings, GError **error)
{
    g_autoptr(pool_result) result = g_new(pool_result, 1);
    *result = (pool_result){g_strdup(pool->name), pool_label(pool->name, pool->options),
                            g_ptr_array_new_with_free_func((GDestroyNotify)check_free)};
    double end = clock_seconds() + settings->seconds, all_shares = shares_from(pool, 0);
    const build *last_run = NULL;
    for (guint i = 0; i < pool->builds->len && !pool_result_failure(result); i++) {
        const build *built = pool->builds->pdata[i];
        if (why_not(pool, built)) {
            check *done = check_new(built->engine, pool->options);
            done->unchecked = g_strdup(why_not(pool, built));
            g_ptr_array_add(result->checks, done);
            continue;
        }
        /* An engine inherits the time that earlier ones left, and keeps half of its own. */
        double share = built->engine->share, shares_left = shares_from(pool, i);
        stage work = {pool,
                      built,
                      settings,
                      pool->options,
                      .schedules = settings->schedules,
                      .parts = settings->replay ? 1 : settings->jobs,
                      .done_before = 1 - shares_left / all_shares,
                      .weight = share / all_shares};
        work.seconds =
            MAX(settings->seconds * work.weight / 2, (end - clock_seconds()) * share / shares_left);
        if (!run_engine(work, result, error))
            return NULL;
        last_run = built;
    }
    gboolean is_whole = last_run && !pool_result_failure(result) && !settings->scenarios;
    result->unreached = is_whole ? find_unreached(pool, last_run, error) : g_new0(char *, 1);
    return result->unreached ? g_steal_pointer(&result) : NULL;
}

gboolean debug_target(const target *pool, const check_settings *settings, GError **error)
{
    const build *built = pool->builds->pdata[0];
    if (why_not(pool, built))
        return fail(error, EXIT_UNCHECKED, "%s", why_not(pool, built));
    stage work = {pool, built, settings, pool->options, .seconds = settings->seconds, .parts = 1};
    g_auto(GStrv) child = child_arguments(&work, 0, ARGUMENT_TRAP);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    words_add(words, WORDS("gdb", "-q", "-ex", "run", "--args"));
    g_strv_builder_addv(words, (const char **)child);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    fix_addresses();
    if (engine_has_sanitizer(built->engine))
        putenv(g_strconcat(built->engine->sanitizer_options, ":abort_on_error=1", NULL));
    execvp(argv[0], argv);
    return fail(error, EXIT_UNCHECKED, "cannot run gdb: %s", g_strerror(errno));
}
