#include "cli/command.h"

#include "measure/choice.h"
#include "measure/describe.h"
#include "source/source.h"
#include "suite/library.h"
#include "suite/suite.h"
#include "support/arguments.h"
#include "support/table.h"
#include "workload.h"

static void add_options(table *rows, const json_t *options)
{
    size_t i;
    json_t *option;
    json_array_foreach (options, i, option) {
        table_cell(rows, "    %s=%s", text_member(option, "name"), text_member(option, "default"));
        table_cell(rows, "%s (%s)", text_member(option, "help"), text_member(option, "range"));
    }
}

static void add_pool(table *rows, const json_t *pool)
{
    const char *version = text_member(pool, "version");
    table_cell(rows, "  %s", text_member(pool, "name"));
    table_cell(rows, "%s%s%s", text_member(pool, "summary"), *version ? "; version " : "", version);
    add_options(rows, json_object_get(pool, "options"));
}

static void add_our_pools(table *rows)
{
    g_auto(GStrv) names = pool_names();
    for (char **name = names; *name; name++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) pool = describe_pool(*name, NULL, &error);
        if (pool) {
            add_pool(rows, pool);
        } else {
            table_cell(rows, "  %s", *name);
            table_cell(rows, "unusable: %s", error->message);
        }
    }
    g_autoptr(json_t) missing = missing_peers();
    const char *name;
    json_t *remedy;
    json_object_foreach (missing, name, remedy) {
        table_cell(rows, "  %s", name);
        table_cell(rows, "not built: %s", json_string_value(remedy));
    }
}

static gboolean add_own_pool(table *rows, const source_options *source, GError **error)
{
    g_autofree char *plugin = source_build_plugin(source, NULL, error);
    g_autoptr(choice) chosen = plugin ? choose_plugin(plugin, NULL, error) : NULL;
    g_autoptr(json_t) pool = chosen ? describe_pool(chosen->name, plugin, error) : NULL;
    if (pool)
        add_pool(rows, pool);
    return pool != NULL;
}

static void add_workloads(table *rows)
{
    const workload *kind;
    for (size_t i = 0; (kind = workload_at(i)); i++) {
        table_cell(rows, "  %s", kind->name);
        table_cell(rows, "%s", kind->summary);
        g_autoptr(json_t) options = describe_options(kind->options);
        add_options(rows, options);
    }
}

static gboolean print_everything(const source_options *source, GError **error)
{
    g_autoptr(table) rows = table_new();
    table_column(rows, "", COLUMN_TEXT);
    table_column(rows, "", COLUMN_TEXT);
    table_heading(rows, "Pools, with their options and defaults (--pools NAME:OPTION=VALUE,...)");
    if (source->files && !add_own_pool(rows, source, error))
        return FALSE;
    add_our_pools(rows);
    table_heading(rows, "Workloads (--workloads NAME:OPTION=VALUE,...)");
    add_workloads(rows);
    table_heading(rows, "Suites (--suite NAME)");
    table_print(rows);
    suite_list();
    return TRUE;
}

static gboolean print_names(const char *kind, GError **error)
{
    static const char *const kinds[] = {"pools", "workloads", "suites", NULL};
    static char **(*const listers[])(void) = {pool_names, workload_names, library_names};
    for (size_t i = 0; kinds[i]; i++) {
        if (!*kind || !g_str_has_prefix(kinds[i], kind))
            continue;
        g_auto(GStrv) names = listers[i]();
        for (char **name = names; *name; name++)
            g_print("%s\n", *name);
        return TRUE;
    }
    return fail_unknown(error, "kind", kind, kinds);
}

exit_status list_command(int argc, char **argv)
{
    g_autofree char *kind = NULL;
    const GOptionEntry entries[] = {
        {"names", 0, 0, G_OPTION_ARG_STRING, &kind,
         "Only the names of the pools, workloads or suites, for scripts", "KIND"},
        {NULL}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context,
                                 "Show the pools, workloads and suites, with their options.");
    g_option_context_set_description(context, "Examples:\n"
                                              "  poolbench list\n"
                                              "  poolbench list --source my_pool.c\n"
                                              "  poolbench list --names pools");
    g_auto(source_options) source = {0};
    source_options_add(&source, context);
    g_autoptr(GError) error = NULL;
    if (arguments_parse(context, (const GOptionEntry *const[]){entries, NULL}, 0, &argc, &argv,
                        &error) &&
        (kind ? print_names(kind, &error) : print_everything(&source, &error)))
        return EXIT_OK;
    return print_error(error);
}
