#include "source/compiler.h"

#include "source/cache.h"
#include "source/shortage.h"
#include "support/error.h"
#include "support/paths.h"

#include <poolbench/base.h>

#include <sys/wait.h>

typedef struct compile_job {
    const compiler *cc;
    compile_input input;
    const char *file;
    const char *const *flags;
    char *output;
    GError *error;
} compile_job;

void words_add(GStrvBuilder *words, const char *const *more)
{
    for (; more && *more; more++)
        g_strv_builder_add(words, *more);
}

/* Runs `program`, `flags` and `last` as one command. If it fails, the error has `failure` and the
 * command's own words, which are in English so that a shortage can be told from a mistake. */
static gboolean run_tool(const char *folder, const char *const *program, const char *const *flags,
                         const char *const *last, exit_status status, const char *failure,
                         char **output, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    words_add(words, program);
    words_add(words, flags);
    words_add(words, last);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    GSpawnFlags how = G_SPAWN_SEARCH_PATH | (output ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    int ending;
    if (!g_spawn_sync(folder, argv, environment, how, NULL, NULL, output, &complaint, &ending,
                      &cause))
        return fail(error, EXIT_UNCHECKED, "cannot run %s: %s", argv[0], cause->message);
    if (g_spawn_check_wait_status(ending, NULL))
        return TRUE;
    g_autofree char *text = g_utf8_make_valid(g_strchomp(complaint), -1);
    const char *shortage =
        WIFSIGNALED(ending) ? g_strsignal(WTERMSIG(ending)) : shortage_behind(text);
    if (shortage)
        return fail(error, EXIT_UNCHECKED, "%s could not finish: %s\n%s", argv[0], shortage, text);
    return fail(error, status, "%s:\n%s", failure, text);
}

static gboolean run_compiler(const compiler *cc, const char *const *flags, const char *const *last,
                             exit_status status, const char *failure, GError **error)
{
    return run_tool(cc->folder, (const char *const *)cc->command, flags, last, status, failure,
                    NULL, error);
}

static const char *default_command(void)
{
    const char *chosen = g_getenv("CC");
    if (chosen && *chosen)
        return chosen;
    static const char *const usual[] = {"cc", "gcc", "clang"};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        g_autofree char *path = g_find_program_in_path(usual[i]);
        if (path)
            return usual[i];
    }
    return NULL;
}

static gboolean digest_tree(GChecksum *key, const char *path, GError **error)
{
    cache_key_add(key, path);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    if (!listing)
        return cache_key_add_file(key, path, error);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (!digest_tree(key, inner, error))
            return FALSE;
    }
    return TRUE;
}

compiler *compiler_open(const char *command, const char *folder, GError **error)
{
    command = command ? command : default_command();
    if (!command) {
        fail(error, EXIT_UNCHECKED, "no C compiler: install gcc or clang, or name one with --cc");
        return NULL;
    }
    g_autoptr(compiler) cc = g_new0(compiler, 1);
    cc->folder = g_canonicalize_filename(folder ? folder : ".", NULL);
    if (!g_shell_parse_argv(command, NULL, &cc->command, error))
        return NULL;
    if (strchr(cc->command[0], '/')) {
        g_autofree char *relative = cc->command[0];
        cc->command[0] = g_canonicalize_filename(relative, NULL);
    }
    if (!run_tool(NULL, (const char *const *)cc->command, NULL, WORDS("--version"), EXIT_UNCHECKED,
                  "the C compiler does not work", &cc->version, error))
        return NULL;
    cc->version[strcspn(cc->version, "\n")] = '\0';
    cc->is_clang = strstr(cc->version, "clang") != NULL;

    g_autoptr(GChecksum) tree = cache_key_new();
    g_autofree char *sources = runtime_path("src");
    if (!digest_tree(tree, sources, error))
        return NULL;
    cc->runtime_digest = g_strdup(g_checksum_get_string(tree));
    return g_steal_pointer(&cc);
}

void compiler_free(compiler *cc)
{
    g_strfreev(cc->command);
    g_free(cc->folder);
    g_free(cc->version);
    g_free(cc->runtime_digest);
    g_free(cc);
}

static GChecksum *key_of_command(const compiler *cc, const char *const *flags)
{
    GChecksum *key = cache_key_new();
    cache_key_add_all(key, (const char *const *)cc->command);
    cache_key_add(key, cc->version);
    cache_key_add_all(key, flags);
    return key;
}

/* The preprocessor's output covers every header, and one that has come to shadow another. */
static gboolean add_users_file(GChecksum *key, const compile_job *job, const char *failure,
                               GError **error)
{
    g_autoptr(cache_scratch) text = cache_draft(error);
    cache_key_add(key, job->cc->folder);
    return text &&
           run_compiler(job->cc, job->flags, WORDS("-E", job->file, "-o", text), EXIT_BAD_INPUT,
                        failure, error) &&
           cache_key_add_file(key, job->file, error) &&
           (!g_file_test(text, G_FILE_TEST_EXISTS) || cache_key_add_file(key, text, error));
}

static void compile_one(gpointer data, gpointer unused)
{
    (void)unused;
    compile_job *job = data;
    g_autofree char *failure = g_strdup_printf("%s does not compile", job->file);
    g_autoptr(GChecksum) key = key_of_command(job->cc, job->flags);
    cache_key_add(key, job->file);
    if (job->input == COMPILE_OURS)
        cache_key_add(key, job->cc->runtime_digest);
    else if (!add_users_file(key, job, failure, &job->error))
        return;
    job->output = cache_entry(key, g_strv_contains(job->flags, "-S") ? ".s" : ".o");
    if (cache_holds(job->output))
        return;
    g_autoptr(cache_scratch) draft = cache_draft(&job->error);
    exit_status status = job->input == COMPILE_OURS ? EXIT_UNCHECKED : EXIT_BAD_INPUT;
    if (draft && run_compiler(job->cc, job->flags, WORDS(job->file, "-o", draft), status, failure,
                              &job->error))
        cache_keep(draft, job->output, &job->error);
}

static gboolean run_jobs(compile_job *jobs, guint count, GError **error)
{
    g_autoptr(GError) cause = NULL;
    gint threads = (gint)MAX(1, MIN(count, pb_usable_cpus()));
    GThreadPool *workers = g_thread_pool_new(compile_one, NULL, threads, TRUE, &cause);
    for (guint i = 0; i < count && !cause; i++)
        g_thread_pool_push(workers, &jobs[i], NULL);
    if (workers)
        g_thread_pool_free(workers, FALSE, TRUE);
    return !cause || fail(error, EXIT_UNCHECKED, "cannot start compiling: %s", cause->message);
}

char **compiler_compile(const compiler *cc, compile_input input, const char *const *files,
                        const char *const *flags, GError **error)
{
    guint count = g_strv_length((char **)files);
    g_autofree compile_job *jobs = g_new(compile_job, count);
    for (guint i = 0; i < count; i++)
        jobs[i] = (compile_job){cc, input, files[i], flags};
    gboolean compiled = run_jobs(jobs, count, error);

    g_autoptr(GStrvBuilder) outputs = g_strv_builder_new();
    for (guint i = 0; i < count; i++) {
        if (compiled && jobs[i].error) {
            g_propagate_error(error, g_steal_pointer(&jobs[i].error));
            compiled = FALSE;
        }
        if (compiled)
            g_strv_builder_add(outputs, jobs[i].output);
        g_clear_error(&jobs[i].error);
        g_free(jobs[i].output);
    }
    return compiled ? g_strv_builder_end(outputs) : NULL;
}

char *compiler_link(const compiler *cc, const char *const *objects, const char *const *flags,
                    const char *const *users_flags, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    words_add(words, objects);
    words_add(words, users_flags);
    words_add(words, flags);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autoptr(GChecksum) key = key_of_command(cc, (const char *const *)argv);
    g_autofree char *entry = cache_entry(key, ".bin");
    if (cache_holds(entry))
        return g_steal_pointer(&entry);

    g_autoptr(cache_scratch) draft = cache_draft(error);
    if (!draft || !run_compiler(cc, (const char *const *)argv, WORDS("-o", draft), EXIT_BAD_INPUT,
                                "the pool does not link", error))
        return NULL;
    if (users_flags && *users_flags) {
        if (!cache_key_add_file(key, draft, error))
            return NULL;
        g_free(entry);
        entry = cache_entry(key, ".bin");
    }
    cache_trim(CACHE_LIMIT);
    return cache_keep(draft, entry, error) ? g_steal_pointer(&entry) : NULL;
}

char *compiler_isolate(const compiler *cc, const char *const *objects, const char *symbol,
                       GError **error)
{
    g_autoptr(GChecksum) key = key_of_command(cc, objects);
    cache_key_add(key, symbol);
    g_autofree char *entry = cache_entry(key, ".o");
    if (cache_holds(entry))
        return g_steal_pointer(&entry);
    g_autoptr(cache_scratch) draft = cache_draft(error);
    gboolean merged =
        draft &&
        run_compiler(cc, objects,
                     WORDS("-r", "-nostdlib", "-Wl,-d,--force-group-allocation", "-o", draft),
                     EXIT_BAD_INPUT, "the pool does not link", error) &&
        run_tool(NULL, WORDS("objcopy"), WORDS("-G", symbol), WORDS(draft), EXIT_UNCHECKED,
                 "objcopy failed", NULL, error) &&
        cache_keep(draft, entry, error);
    return merged ? g_steal_pointer(&entry) : NULL;
}
