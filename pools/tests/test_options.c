/* Option texts, design names and CPU quotas. */
#include "core/cpus.h"
#include "fuzz_options.h"
#include "support.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void spellings_give_one_text(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"", ""},
        {"tasks=100:grain=1000ns", ""},
        {" Grain = 1.5 MS :TASKS=5k:", "tasks=5000:grain=1500us"},
        {"tasks=1_000_000", "tasks=1000000"},
        {"tasks=1.1k:grain=2µs", "tasks=1100:grain=2us"},
        {"tasks=3e5:grain=0", "tasks=300000:grain=0s"},
        {"tasks=ALL:share=-0.124875:mix=Uneven", "tasks=all:share=-0.124875:mix=uneven"},
        {"file=a b=c", "file=a b=c"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pb_value values[PB_MAX_OPTIONS];
        char text[64];
        assert_int_equal(pb_options_parse(sample_table, cases[i][0], values), PB_OK);
        size_t needed = pb_options_format(sample_table, values, false, text, sizeof text);
        assert_string_equal(text, cases[i][1]);
        assert_int_equal(pb_options_format(sample_table, values, false, NULL, 0), needed);
    }
}

static void bad_texts_name_their_cause(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"taks=1", "did you mean 'tasks'"}, {"tasks=-1", "from 1 to 1000000000000"},
        {"tasks=1.5", "a whole number"},    {"tasks=0x10", "a whole number"},
        {"tasks=5m", "a whole number"},     {"tasks=1e999", "from 1 to"},
        {"tasks", "needs a value"},         {"tasks=1:tasks=2", "twice"},
        {"grain=fast", "a duration"},       {"grain=5", "a duration"},
        {"share=nan", "a number"},          {"share=0,5", "a number"},
        {"mix=odd", "even|uneven"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pb_value values[PB_MAX_OPTIONS];
        assert_int_equal(pb_options_parse(sample_table, cases[i][0], values), PB_INVALID);
        if (!strstr(pb_last_error(), cases[i][1]))
            fail_msg("%s gave: %s", cases[i][0], pb_last_error());
    }
}

static void random_texts_read_back_the_same(void **state)
{
    (void)state;
    const char *names[] = {"tasks=", "grain=", "share=", "mix=", "file=", ""};
    const char *parts[] = {"1",  "0", "37", ".", "e",   "-", "k",
                           "us", "s", " ",  "_", "all", ":", "="};
    unsigned seed = 1, valid = 0;
    for (int round = 0; round < 50000; round++) {
        char text[64];
        char *end = stpcpy(text, names[(size_t)rand_r(&seed) % COUNT_OF(names)]);
        for (int left = rand_r(&seed) % 6; left >= 0; left--)
            end = stpcpy(end, parts[(size_t)rand_r(&seed) % COUNT_OF(parts)]);
        LLVMFuzzerTestOneInput((const uint8_t *)text, strlen(text));
        valid += pb_options_parse(sample_table, text, (pb_value[PB_MAX_OPTIONS]){0}) == PB_OK;
    }
    assert_in_range(valid, 1000, 49000);
}

static void unknown_design_names_the_nearest(void **state)
{
    (void)state;
    pb_pool *pool;
    assert_int_equal(pb_pool_create(&pool, "work-steeling:lifo=off", NULL), PB_INVALID);
    assert_non_null(strstr(pb_last_error(), "did you mean 'work-stealing'"));
    assert_int_equal(pb_pool_create(&pool, "mpmc:capacity=3", NULL), PB_INVALID);
    assert_int_equal(pb_pool_create(&pool, NULL, &(pb_config){.workers = UINT_MAX}), PB_INVALID);
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void cgroup_quota_is_the_tightest_ancestor(void **state)
{
    (void)state;
    char folder[] = "/tmp/poolbench-cgroup-XXXXXX";
    assert_int_equal(chdir(mkdtemp(folder)), 0);
    mkdir("a", 0700), mkdir("a/b", 0700), mkdir("cpu,cpuacct", 0700);
    write_file("two", "0::/a/b\n");
    write_file("one", "5:memory:/\n4:cpu,cpuacct:/docker/hidden\n");
    write_file("a/b/cpu.max", "max 100000\n");
    assert_int_equal(pb__cgroup_quota("two", folder), UINT_MAX);
    write_file("a/cpu.max", "250000 100000\n");
    assert_int_equal(pb__cgroup_quota("two", folder), 3);
    write_file("cpu.max", "50000 100000\n");
    assert_int_equal(pb__cgroup_quota("two", folder), 1);
    write_file("cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
    write_file("cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    assert_int_equal(pb__cgroup_quota("one", folder), 4);
    assert_int_equal(pb__cgroup_quota("absent", folder), UINT_MAX);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_give_one_text),
        cmocka_unit_test(bad_texts_name_their_cause),
        cmocka_unit_test(random_texts_read_back_the_same),
        cmocka_unit_test(unknown_design_names_the_nearest),
        cmocka_unit_test(cgroup_quota_is_the_tightest_ancestor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
