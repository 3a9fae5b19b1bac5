#include "measure/choice.h"

#include "measure/describe.h"
#include "measure/request.h"
#include "support/arguments.h"
#include "support/paths.h"
#include "workload.h"

#define DESCRIBE_SECONDS 20

static void clear_choice(void *data)
{
    choice *chosen = data;
    g_free(chosen->name);
    g_free(chosen->options);
    g_free(chosen->settings);
    g_free(chosen->label);
    g_free(chosen->plugin);
    g_free(chosen->version);
    json_decref(chosen->operations);
}

choice *choice_ref(const choice *chosen) { return g_rc_box_acquire((choice *)chosen); }

void choice_unref(choice *chosen) { g_rc_box_release_full(chosen, clear_choice); }

bool choice_equal(const choice *a, const choice *b)
{
    return g_str_equal(a->name, b->name) && g_str_equal(a->settings, b->settings) &&
           g_strcmp0(a->plugin, b->plugin) == 0;
}

static choice *choice_new(const char *name, const char *options, const char *settings)
{
    choice *chosen = g_rc_box_new0(choice);
    chosen->name = g_strdup(name);
    chosen->options = g_strstrip(g_utf8_make_valid(options ? options : "", -1));
    chosen->settings = g_strdup(settings);
    chosen->label = g_strconcat(name, *chosen->options ? ":" : "", chosen->options, NULL);
    return chosen;
}

static pb_promises promises_in(const json_t *description)
{
    return (pb_promises){(unsigned)json_integer_value(json_object_get(description, "lacks")),
                         (unsigned)json_integer_value(json_object_get(description, "traits"))};
}

/* From what describe_backend gives, or from what choice_to_json stored. */
static choice *choice_of(const json_t *description, const char *options, const char *plugin)
{
    choice *chosen =
        choice_new(text_member(description, "name"), options, text_member(description, "settings"));
    chosen->plugin = g_strdup(plugin);
    chosen->version = g_strdup(json_string_value(json_object_get(description, "version")));
    chosen->operations = json_incref(json_object_get(description, "operations"));
    chosen->promises_vary = json_is_true(json_object_get(description, "promises_vary"));
    chosen->promises = promises_in(description);
    return chosen;
}

json_t *choice_to_json(const choice *chosen)
{
    return json_pack("{ss ss ss so* ss* sO*}", "name", chosen->name, "options", chosen->options,
                     "settings", chosen->settings, "plugin",
                     chosen->plugin ? json_text(chosen->plugin) : NULL, "version", chosen->version,
                     "operations", chosen->operations);
}

choice *choice_from_json(const json_t *stored)
{
    if (!*text_member(stored, "name"))
        return NULL;
    return choice_of(stored, text_member(stored, "options"),
                     json_string_value(json_object_get(stored, "plugin")));
}

/* ---- Pools ---- */

/* A group for each peer, built or not. */
static GKeyFile *read_peers(void)
{
    g_autofree char *path = runtime_path("peers/peers.ini");
    GKeyFile *peers = g_key_file_new();
    g_key_file_load_from_file(peers, path, G_KEY_FILE_NONE, NULL);
    return peers;
}

static char *peer_plugin(const char *name) { return g_strconcat("peers/", name, ".so", NULL); }

static bool peer_is_built(const char *name)
{
    g_autofree char *plugin = peer_plugin(name);
    g_autofree char *path = plugin_path(plugin);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void add_peer_names(GStrvBuilder *names)
{
    g_autoptr(GKeyFile) peers = read_peers();
    g_auto(GStrv) known = g_key_file_get_groups(peers, NULL);
    for (char **name = known; *name; name++)
        if (peer_is_built(*name))
            g_strv_builder_add(names, *name);
}

char **pool_names(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 0; pb_design_at(i); i++)
        g_strv_builder_add(names, pb_design_at(i)->name);
    add_peer_names(names);
    return g_strv_builder_end(names);
}

static json_t *describe_in_child(const char *plugin, const char *options, unsigned workers,
                                 GError **error)
{
    g_autoptr(json_t) request = request_new("describe", NULL, plugin, options, workers);
    g_auto(reply) got = request_send(request, &(sampling){.limit_seconds = DESCRIBE_SECONDS});
    if (!got.answer)
        fail(error, got.started ? EXIT_BAD_INPUT : EXIT_UNCHECKED, "cannot load %s: %s", plugin,
             got.problem);
    return g_steal_pointer(&got.answer);
}

/* Of a plug-in, or else of the built-in design of that name. */
static json_t *describe(const char *name, const char *plugin, const char *options, unsigned workers,
                        GError **error)
{
    const char *unused;
    g_autoptr(json_t) description =
        plugin ? describe_in_child(plugin, options, workers, error)
               : describe_backend(pb_design_find(name, &unused), options, workers);
    const char *problem = text_member(description, "error");
    if (!*problem)
        return g_steal_pointer(&description);
    fail(error, EXIT_BAD_INPUT, "%s%s: %s", name ? "pool " : "your pool", name ? name : "",
         problem);
    return NULL;
}

static gboolean fail_unknown_pool(GError **error, const char *name, const char *own_name)
{
    g_autoptr(json_t) peers = missing_peers();
    const char *remedy = text_member(peers, name);
    if (*remedy)
        return fail(error, EXIT_BAD_INPUT, "the peer '%s' is not built: %s", name, remedy);
    g_auto(GStrv) ours = pool_names();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (*own_name)
        g_strv_builder_add(builder, own_name);
    g_strv_builder_addv(builder, (const char **)ours);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return fail_unknown(error, "pool", name, (const char *const *)names);
}

/* Sets *plugin, to NULL for a built-in design. `name` is in lower case. */
static gboolean find_pool(const char *name, const char *own, char **plugin, GError **error)
{
    g_autoptr(json_t) own_pool = own ? describe(NULL, own, NULL, 0, error) : NULL;
    if (own && !own_pool)
        return FALSE;
    const char *unused, *own_name = text_member(own_pool, "name");
    g_auto(GStrv) names = pool_names();
    if (own && g_ascii_strcasecmp(name, own_name) == 0)
        *plugin = g_strdup(own);
    else if (!g_strv_contains((const char *const *)names, name))
        return fail_unknown_pool(error, name, own_name);
    else if (!pb_design_find(name, &unused))
        *plugin = peer_plugin(name);
    return TRUE;
}

/* Returns the name in lower case, and points *options at what follows its colon. */
static char *split_item(const char *item, const char **options)
{
    size_t length = strcspn(item, ":");
    *options = item + length + (item[length] == ':');
    return g_strstrip(g_ascii_strdown(item, (gssize)length));
}

choice *choose_pool(const char *item, const char *own, GError **error)
{
    const char *options;
    g_autofree char *name = split_item(item, &options), *plugin = NULL;
    if (!find_pool(name, own, &plugin, error))
        return NULL;
    g_autoptr(json_t) description = describe(name, plugin, options, 0, error);
    return description ? choice_of(description, options, plugin) : NULL;
}

choice *choose_plugin(const char *plugin, const char *options, GError **error)
{
    g_autoptr(json_t) description = describe(NULL, plugin, options, 0, error);
    return description ? choice_of(description, options, plugin) : NULL;
}

json_t *describe_pool(const char *name, const char *own, GError **error)
{
    g_autofree char *plugin = NULL;
    return find_pool(name, own, &plugin, error) ? describe(name, plugin, NULL, 0, error) : NULL;
}

gboolean pool_promises(const choice *pool, unsigned workers, pb_promises *promises, GError **error)
{
    *promises = pool->promises;
    if (!pool->promises_vary)
        return TRUE;
    g_autoptr(json_t) description =
        describe(pool->name, pool->plugin, pool->options, workers, error);
    *promises = promises_in(description);
    return description != NULL;
}

json_t *missing_peers(void)
{
    g_autoptr(GKeyFile) peers = read_peers();
    g_auto(GStrv) names = g_key_file_get_groups(peers, NULL);
    json_t *missing = json_object();
    for (char **name = names; *name; name++) {
        g_autofree char *remedy = g_key_file_get_string(peers, *name, "get", NULL);
        if (!peer_is_built(*name))
            json_object_set_new(missing, *name, json_text(remedy));
    }
    return missing;
}

/* ---- Workloads ---- */

char **workload_names(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 0; workload_at(i); i++)
        g_strv_builder_add(names, workload_at(i)->name);
    return g_strv_builder_end(names);
}

choice *choose_workload(const char *item, GError **error)
{
    const char *options, *unused;
    g_autofree char *name = split_item(item, &options);
    const workload *kind = workload_find(name, &unused);
    if (!kind) {
        g_auto(GStrv) names = workload_names();
        fail_unknown(error, "workload", name, (const char *const *)names);
        return NULL;
    }
    pb_value values[PB_MAX_OPTIONS];
    workload_demands demands;
    const char *problem = workload_resolve(kind, options, values, &demands);
    if (problem) {
        fail(error, EXIT_BAD_INPUT, "workload %s: %s", kind->name, problem);
        return NULL;
    }
    g_autoptr(json_t) settings = describe_settings(kind->options, values);
    return choice_new(kind->name, options, json_string_value(settings));
}
