#include "verify/visibility.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>

/* What the compiler, the linker and libc's static part supply, and our own library. */
#define TOOLCHAIN_SYMBOLS                                                                          \
    "^(pb_|__(tsan|sanitizer|stack_chk|cpu|start|stop|gcov)_|__[a-z]+[sdtx][cif][0-9]?$|_Unwind_|" \
    "(_GLOBAL_OFFSET_TABLE_|__dso_handle|__atomic_is_lock_free|__gcc_personality_v0|"              \
    "atexit|at_quick_exit|_*pthread_atfork)$)"

/* At the start of a statement, on x86-64 and on AArch64. */
#define UNSEEN_INSTRUCTION                                                                         \
    "(?:^|^[ \\t]*[^.#/\\s][^\"#\\n]*;)[ \\t]*(?:\\w+:[ \\t]*)?"                                   \
    "(lock|[mls]fence|xchg[bwlq]?(?=[^;\\n]*[(\\[])|syscall|dmb|dsb|svc|ld[a]?xr[bh]?|"            \
    "st[l]?xr[bh]?|ldar[bh]?|stlr[bh]?|(?:cas|swp|ldadd)a?l?[bh]?)(?=[\\s;/]|$)"

/* The part of libstdc++ that a C++ pool uses is linked in, so an engine sees its calls. */
static gboolean is_in_standard_library(const char *name, gboolean has_cxx)
{
    gboolean found = FALSE;
    for (const char *const *file = WORDS(LIBC_SO, LIBM_SO, has_cxx ? "libstdc++.so.6" : NULL);
         *file && !found; file++) {
        void *library = dlopen(*file, RTLD_LAZY);
        found = library && dlsym(library, name);
        if (library)
            dlclose(library);
    }
    return found;
}

static gboolean is_unmodelled(const engine *chosen, const char *name, gboolean has_cxx)
{
    /* These would have to run the destructors on the thread's stack. */
    if (has_cxx && !engine_has_sanitizer(chosen) &&
        g_strv_contains(WORDS("pthread_exit", "pthread_cancel", "thrd_exit"), name))
        return TRUE;
    return g_str_equal(name, "dlopen") || (chosen->cannot_model && chosen->cannot_model(name));
}

static char *find_unseen_call(const engine *chosen, const symbols *pool, const symbols *own,
                              gboolean has_cxx)
{
    g_auto(GStrv) names = symbols_starting(pool->imported, "");
    for (char **name = names; *name; name++) {
        g_autofree char *wrapper = g_strconcat("__wrap_", *name, NULL);
        if (is_unmodelled(chosen, *name, has_cxx))
            return g_strdup_printf("the pool calls %s, which this engine does not model", *name);
        if (!g_hash_table_contains(own->defined, *name) &&
            !g_hash_table_contains(own->defined, wrapper) &&
            !g_regex_match_simple(TOOLCHAIN_SYMBOLS, *name, G_REGEX_RAW, 0) &&
            !is_in_standard_library(*name, has_cxx))
            return g_strdup_printf(
                "the pool uses %s from a prebuilt library, whose synchronisation "
                "this engine cannot see; give its C files with --source",
                *name);
    }
    return NULL;
}

/* clang leaves this behind, unused, beside the hook of a 16-byte load. */
static gboolean is_leftover(const char *assembly, const char *at)
{
    const char *mark = g_strrstr_len(assembly, at - assembly, "APP\n");
    gboolean is_users = mark && mark > assembly && mark[-1] != '_'; /* #APP, not #NO_APP */
    return !is_users && g_regex_match_simple("\\Alock\\s+cmpxchg16b", at, G_REGEX_RAW, 0) &&
           strstr(assembly, "__tsan_atomic128_load");
}

char *find_unseen_instruction(const char *assembly)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        UNSEEN_INSTRUCTION, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, assembly, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start;
        g_match_info_fetch_pos(match, 1, &start, NULL);
        if (!is_leftover(assembly, assembly + start))
            return g_match_info_fetch(match, 1);
    }
    return NULL;
}

/* Instrumented, every atomic operation is a call, so any such instruction is one that has no hook.
 */
static gboolean find_in_assembly(const source_pool *source, char **cause, GError **error)
{
    for (char **file = source->files; *file; file++) {
        if (g_str_has_suffix(*file, ".s") || g_str_has_suffix(*file, ".S")) {
            *cause = g_strdup_printf("%s is assembly, which this engine cannot see into", *file);
            return TRUE;
        }
    }
    g_auto(GStrv) listings = source_listings(source, error);
    for (size_t i = 0; listings && listings[i] && !*cause; i++) {
        g_autofree char *text = NULL;
        if (!g_file_get_contents(listings[i], &text, NULL, error))
            return FALSE;
        g_autofree char *instruction = find_unseen_instruction(text);
        if (instruction)
            *cause = g_strdup_printf("%s has `%s` in assembly, which this engine cannot see; use "
                                     "C11 atomics and fences, or libc's syscall",
                                     source->files[i], instruction);
    }
    return listings != NULL;
}

gboolean find_unseen_synchronisation(const engine *chosen, const source_pool *source,
                                     const symbols *pool, const symbols *own, char **cause,
                                     GError **error)
{
    *cause = find_unseen_call(chosen, pool, own, source_has_cxx(source));
    return *cause || find_in_assembly(source, cause, error);
}
