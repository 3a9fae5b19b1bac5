#include "measure/machine.h"

#include "build_record.h"

#include <poolbench/base.h>

#include <stddef.h>
#include <sys/utsname.h>
#include <unistd.h>

typedef struct fact {
    const char *key, *title;
    size_t offset;
    bool is_number, moves_timings;
} fact;

#define TEXT(field, title, moves_timings)                                                          \
    {                                                                                              \
#field, title, offsetof(machine, field), false, moves_timings                              \
    }
#define NUMBER(field, title, moves_timings)                                                        \
    {                                                                                              \
#field, title, offsetof(machine, field), true, moves_timings                               \
    }

static const fact facts[] = {
    TEXT(host, "host", false),
    TEXT(cpu, "processor", true),
    TEXT(architecture, "architecture", true),
    NUMBER(cpus, "CPUs", true),
    NUMBER(usable_cpus, "usable CPUs", true),
    TEXT(governor, "frequency governor", true),
    NUMBER(memory_mib, "memory (MiB)", false),
    TEXT(system, "system", true),
    TEXT(kernel, "kernel", true),
    TEXT(compiler, "compiler", true),
    TEXT(flags, "flags", true),
    TEXT(version, "poolbench", true),
    TEXT(commit, "commit", false),
    TEXT(benchmark_version, "Google Benchmark", false),
    TEXT(environment, "environment", true),
    TEXT(source, "your pool", false),
};
static const fact *const facts_end = facts + G_N_ELEMENTS(facts);

static char **text_at(const machine *self, const fact *row)
{
    return (char **)((char *)self + row->offset);
}

static unsigned *number_at(const machine *self, const fact *row)
{
    return (unsigned *)((char *)self + row->offset);
}

static char *fact_text(const machine *self, const fact *row)
{
    return row->is_number ? g_strdup_printf("%u", *number_at(self, row))
                          : g_strdup(*text_at(self, row));
}

/* The first group of `pattern` in a file, or "". */
static char *find_in_file(const char *path, const char *pattern)
{
    g_autofree char *text = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL) && g_regex_match(regex, text, 0, &match))
        return g_match_info_fetch(match, 1);
    return g_strdup("");
}

static char *tuning_variables(void)
{
    static const char *const prefixes[] = {"OMP_",    "GOMP_",          "KMP_",
                                           "TBB_",    "RAYON_",         "UV_THR",
                                           "MALLOC_", "GLIBC_TUNABLES", "LD_PRELOAD"};
    g_auto(GStrv) environment = g_get_environ();
    GString *found = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        for (char **setting = environment; *setting; setting++)
            if (g_str_has_prefix(*setting, prefixes[i]))
                g_string_append_printf(found, "%s%s", found->len ? " " : "", *setting);
    return g_string_free(found, FALSE);
}

machine *machine_here(void)
{
    struct utsname names = {0};
    uname(&names);
    char *system_name = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    machine *self = g_new(machine, 1);
    *self = (machine){
        .host = g_strdup(names.nodename),
        .cpu = find_in_file("/proc/cpuinfo", "^(?:model name|CPU part|cpu|uarch)\\s*: (.*)$"),
        .architecture = g_strdup(names.machine),
        .kernel = g_strdup(names.release),
        .system = system_name ? system_name : g_strdup(names.sysname),
        .governor = find_in_file("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "(.*)"),
        .compiler = g_strdup(BUILD_COMPILER),
        .flags = g_strdup(BUILD_FLAGS),
        .version = g_strdup(POOLBENCH_VERSION),
        .commit = g_strdup(BUILD_COMMIT),
        .benchmark_version = g_strdup(BUILD_BENCHMARK_VERSION),
        .environment = tuning_variables(),
        .source = g_strdup(""),
        .cpus = (unsigned)sysconf(_SC_NPROCESSORS_ONLN),
        .usable_cpus = pb_usable_cpus(),
        .memory_mib = (unsigned)(sysconf(_SC_PHYS_PAGES) / ((1 << 20) / sysconf(_SC_PAGESIZE))),
    };
    getloadavg(&self->load, 1);
    return self;
}

void machine_free(machine *self)
{
    for (const fact *row = facts; row < facts_end; row++)
        if (!row->is_number)
            g_free(*text_at(self, row));
    g_free(self);
}

gboolean machine_record_source(machine *self, const source_options *source, GError **error)
{
    g_autofree char *built_by = source_compiler_version(source, error);
    if (!built_by)
        return FALSE;
    g_autofree char *words = source_options_format(source);
    g_free(self->source);
    self->source = g_strdup_printf("%s, by %s", g_strstrip(words), built_by);
    return TRUE;
}

json_t *machine_facts(const machine *self)
{
    json_t *rows = json_array();
    for (const fact *row = facts; row < facts_end; row++) {
        g_autofree char *text = fact_text(self, row);
        if (*text)
            json_array_append_new(rows, json_pack("[s o]", row->title, json_text(text)));
    }
    return rows;
}

char **machine_differences(const machine *a, const machine *b)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    for (const fact *row = facts; row < facts_end; row++) {
        g_autofree char *left = fact_text(a, row), *right = fact_text(b, row);
        if (!row->moves_timings || g_str_equal(left, right))
            continue;
        g_autofree char *line = g_strdup_printf("%s: %s and %s", row->title, *left ? left : "none",
                                                *right ? right : "none");
        g_strv_builder_add(lines, line);
    }
    return g_strv_builder_end(lines);
}

json_t *machine_to_json(const machine *self)
{
    json_t *stored = json_object();
    for (const fact *row = facts; row < facts_end; row++)
        json_object_set_new(stored, row->key,
                            row->is_number ? json_integer(*number_at(self, row))
                                           : json_text(*text_at(self, row)));
    json_object_set_new(stored, "load", json_finite(self->load));
    return stored;
}

machine *machine_from_json(const json_t *stored)
{
    g_autoptr(machine) self = g_new0(machine, 1);
    for (const fact *row = facts; row < facts_end; row++) {
        if (row->is_number)
            *number_at(self, row) = (unsigned)json_integer_value(json_object_get(stored, row->key));
        else
            *text_at(self, row) = g_strdup(text_member(stored, row->key));
    }
    self->load = json_number_value(json_object_get(stored, "load"));
    return self->usable_cpus > 0 ? g_steal_pointer(&self) : NULL;
}
