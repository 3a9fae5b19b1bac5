#include "source/cache.h"
#include "source/shortage.h"
#include "tests/verify/parsers.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <utime.h>

#define print_error cmocka_print_error /* ours has that name too */
#include <cmocka.h>

#define RUNNING "running\tmeet\ta promise\t16\tbeef\n"

static void tokens_keep_any_pool(void **state)
{
    (void)state;
    for (const char *const *pool = WORDS("a", "ab", "abc", "x:q=~?>\xc3\xa9"); *pool; pool++) {
        g_autofree char *text = token_format(&(token){&tsan_engine, "meet", "1f", (char *)*pool});
        g_autoptr(token) parts = token_parse(text, NULL);
        assert_non_null(parts);
        assert_ptr_equal(parts->engine, &tsan_engine);
        assert_string_equal(parts->pool, *pool);
    }
    for (const char *const *bad = WORDS("", "tsan.meet", "gdb.meet.1", "tsan.meet.1;x"); *bad;
         bad++)
        assert_null(token_parse(*bad, NULL));
}

/* `expected` has each mutant, after a "|". */
static void expect_mutants(const char *text, const char *expected)
{
    g_autoptr(GPtrArray) changes = mutations_find(text);
    g_autoptr(GString) all = g_string_new("");
    for (guint i = 0; i < changes->len; i++) {
        g_autofree char *changed = mutation_apply(changes->pdata[i], text);
        g_string_append_printf(all, "|%s", changed);
    }
    assert_string_equal(all->str, expected);
}

static void mutants_are_one_step_weaker(void **state)
{
    (void)state;
    expect_mutants("atomic_load(&a)", "|atomic_load_explicit(&a, memory_order_acquire)");
    expect_mutants("__atomic_store_n(f(p), 1, __ATOMIC_SEQ_CST)",
                   "|__atomic_store_n(f(p), 1, __ATOMIC_RELEASE)");
    expect_mutants("f(memory_order_acq_rel)", "|f(memory_order_acquire)|f(memory_order_release)");
    expect_mutants("atomic_thread_fence(memory_order_release);",
                   "|0;|atomic_thread_fence(memory_order_relaxed);");
    expect_mutants("{ wake_one(p); }", "|{ 0; }");
    expect_mutants("if (syscall(SYS_futex, p, FUTEX_WAKE, 1) < 0)", "|if (0 < 0)");
    expect_mutants("void wake_one(pool *p); /* atomic_load(&a) */ \"sem_post(s)\"", "");
}

static void only_instructions_count_as_unseen(void **state)
{
    (void)state;
    for (const char *const *text =
             WORDS("\tlock; xaddl %eax,(%rdi)", "x:\n\tmfence\n", "\tdmb ish",
                   "\tcallq __tsan_atomic128_load\n\t#APP\n\tlock\t\tcmpxchg16b (%rdi)",
                   "\tnop; lock orl $0,(%rsp)", "\txchgl %eax, (%rdi)");
         *text; text++) {
        g_autofree char *found = find_unseen_instruction(*text);
        assert_non_null(found);
    }
    assert_null(
        find_unseen_instruction("\tcallq __tsan_atomic128_load\n\tlock\t\tcmpxchg16b (%rdi)"));
    assert_null(find_unseen_instruction("lock:\n\t.globl lock\n\tcall syscall@PLT\n\tpause\n"
                                        "\t.string \"a; lock b\"\n\txchg %ax,%ax\n# mfence\n"));
}

static void a_silent_child_is_no_pass(void **state)
{
    (void)state;
    const struct {
        const char *records, *errors;
        exit_status status;
    } cases[] = {
        {RUNNING "end\t\n", "", EXIT_OK},
        {"", "", EXIT_UNCHECKED},
        {"finding\tcut short\nend\t\n", "", EXIT_UNCHECKED},
        {RUNNING, "", EXIT_FINDING},
        {"", "FATAL: ThreadSanitizer: unexpected memory mapping", EXIT_UNCHECKED},
        {RUNNING, "==1==ERROR: AddressSanitizer: out of memory: allocator", EXIT_UNCHECKED},
        {RUNNING "end\t\n", "WARNING: ThreadSanitizer: data race (pid=1)\n", EXIT_FINDING},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(check) done = read_child(cases[i].records, cases[i].errors);
        assert_int_equal(check_status(done), cases[i].status);
    }
}

static void a_sanitizer_that_gives_up_is_quoted_without_its_addresses(void **state)
{
    (void)state;
    g_autoptr(check) done = read_child(RUNNING, "AddressSanitizer: CHECK failed: the reason\n"
                                                "#0 0x1\n#1 0x2\n#2 0x3\n#3 0x4\n#4 0x5\n#5 0x6\n");
    assert_non_null(strstr(done->unchecked, "the reason"));
}

static void a_shortage_is_told_from_a_compile_error(void **state)
{
    (void)state;
    const char *const complaints[][2] = {
        {"a.c:1:1: fatal error: error writing to /t/c.s: No space left on device\n", "room"},
        {"a.c:3: fatal error: when writing output to /c/draft-1: Invalid argument", "room"},
        {"a.s: Fatal error: can't write 8 bytes to a.o: 'Disk quota exceeded'", "room"},
        {"cc: fatal error: cannot execute 'cc1': vfork: Resource temporarily unavailable", "limit"},
        {"clang: error: unable to make temporary file: Read-only file system", "TMPDIR"},
        {"cc1: out of memory allocating 65536 bytes after a total of 1 bytes", "memory"},
        {"cc: fatal error: Killed signal terminated program cc1", "memory"},
        {"cc: fatal error: cannot execute 'as': execvp: No such file or directory", "missing"}};
    for (size_t i = 0; i < G_N_ELEMENTS(complaints); i++)
        assert_non_null(strstr(shortage_behind(complaints[i][0]), complaints[i][1]));
    assert_null(shortage_behind("a.c:1:10: fatal error: b.h: No such file or directory\n"
                                "a.c:2:10: fatal error: c.h: Permission denied\n"
                                "    3 | puts(\"pool: out of memory\")\n"
                                "fail: puts(\"a: No space left on device\")\n"));
}

static void parsers_survive_mixed_fragments(void **state)
{
    (void)state;
    const char *const *fragments =
        WORDS(RUNNING, "finding\t", "step\t", "\t", "\n", "12 ", "@0x4", "tsan.meet.", "Zm9v", ".",
              "atomic_load(", "memory_order_seq_cst", "(", ")", ";", "/*", "*/", "\"", "\\", "\xff",
              "wake(", "mutate:", "ERROR: AddressSanitizer: ", "#0 0x40\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text = g_string_new("");
        for (int count = g_rand_int_range(random, 1, 16); count--;)
            g_string_append(
                text,
                fragments[g_rand_int_range(random, 0, (gint32)g_strv_length((char **)fragments))]);
        feed_parsers(text->str);
    }
}

static char *add_entry(const char *name, time_t age)
{
    g_autoptr(GChecksum) key = cache_key_new();
    cache_key_add(key, name);
    char *entry = cache_entry(key, "");
    g_autoptr(cache_scratch) draft = cache_draft(NULL);
    assert_true(g_file_set_contents(draft, "0123456789", -1, NULL) &&
                cache_keep(draft, entry, NULL));
    time_t used = time(NULL) - age;
    g_utime(entry, &(struct utimbuf){used, used});
    return entry;
}

static void the_cache_drops_its_oldest_entries(void **state)
{
    (void)state;
    g_autoptr(cache_scratch) fresh = add_entry("a", 0), old = add_entry("b", 100000),
                             oldest = add_entry("c", 200000);
    cache_trim(25);
    assert_true(g_file_test(old, G_FILE_TEST_EXISTS));
    assert_false(cache_holds(oldest));
    cache_trim(0);
    assert_false(cache_holds(old));
    assert_true(cache_holds(fresh));
}

int main(void)
{
    g_setenv("XDG_CACHE_HOME", "parsers-cache", TRUE);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_keep_any_pool),
        cmocka_unit_test(mutants_are_one_step_weaker),
        cmocka_unit_test(only_instructions_count_as_unseen),
        cmocka_unit_test(a_silent_child_is_no_pass),
        cmocka_unit_test(a_sanitizer_that_gives_up_is_quoted_without_its_addresses),
        cmocka_unit_test(a_shortage_is_told_from_a_compile_error),
        cmocka_unit_test(parsers_survive_mixed_fragments),
        cmocka_unit_test(the_cache_drops_its_oldest_entries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
