#include "measure/request.h"

#include "support/paths.h"
#include "support/terminal.h"

#define WAIT_SECONDS 0.1
enum { MOST_LAST_WORDS = 300 };

void reply_clear(reply *self)
{
    json_decref(self->answer);
    g_free(self->problem);
}

char *plugin_path(const char *plugin)
{
    return g_path_is_absolute(plugin) ? g_strdup(plugin) : runtime_path(plugin);
}

json_t *request_new(const char *mode, const char *pool, const char *plugin, const char *options,
                    unsigned workers)
{
    g_autofree char *path = plugin ? plugin_path(plugin) : NULL;
    return json_pack("{ss ss* so* so si}", "mode", mode, "pool", pool, "plugin",
                     path ? json_text(path) : NULL, "pool_options",
                     json_text(options ? options : ""), "workers", (int)workers);
}

static char *describe_silence(child_result *result)
{
    g_autofree char *end = child_end_text(result);
    const char *early = child_succeeded(result) ? " before it had finished" : "";
    const char *said = g_strchomp(result->err->str);
    const char *last_line = strrchr(said, '\n');
    g_autofree char *words = text_printable(last_line ? last_line + 1 : said);
    return g_strdup_printf("the process %s%s%s%.*s", end, early, *words ? ": " : "",
                           (int)text_prefix(words, MOST_LAST_WORDS), words);
}

reply request_send(const json_t *request, const sampling *how)
{
    g_autofree char *program = runtime_path("poolbench-sample");
    g_autofree char *input = json_dumps(request, JSON_COMPACT);
    g_autofree char *layout =
        g_strdup_printf("%u", how->layout_seed ? how->layout_seed : g_random_int());
    child_spec spec = {.argv = (const char *const[]){program, layout, NULL},
                       .input = input,
                       .stall_seconds = how->watchdog_seconds,
                       .limit_seconds = how->limit_seconds};
    g_autoptr(child_set) set = child_set_new();
    g_autoptr(GError) error = NULL;
    if (!child_set_start(set, &spec, NULL, &error))
        return (reply){.problem = g_strdup(error->message)};

    g_autoptr(child_result) result = NULL;
    while (!(result = child_set_wait(set, WAIT_SECONDS, NULL)))
        if (how->on_wait)
            how->on_wait(how->data);

    reply got = {.started = true, .end = result->end, .code = result->code};
    /* The answer itself is progress, so it can be what trips the limit. */
    if (child_succeeded(result) || result->end == CHILD_OVER_LIMIT)
        got.answer = json_loadb(result->report->str, result->report->len, 0, NULL);
    if (!got.answer)
        got.problem = describe_silence(result);
    return got;
}
