/* Times each call of the library on one design with two workers, at a small and a large size. Tasks
 * and items are empty, and each figure is the median of several rounds. */
#include "kit/clock.h"

#include <poolbench/pool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 7, ROUND_NS = 15000000 };

static const char *design;
static pb_pool *pool;

static void require(pb_status status)
{
    if (status == PB_OK)
        return;
    fprintf(stderr, "%s\n", *pb_last_error() ? pb_last_error() : pb_status_text(status));
    exit(EXIT_FAILURE);
}

static void nothing(void *arg) { (void)arg; }

static void visit_items(void *arg, size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i++)
        __asm__ volatile("" : : "r"(arg), "r"(i));
}

static void create_and_destroy(size_t workers)
{
    pb_pool *other;
    require(pb_pool_create(&other, design, &(pb_config){.workers = (unsigned)workers}));
    pb_pool_destroy(other);
}

static void submit(size_t tasks)
{
    while (tasks--)
        require(pb_submit(pool, nothing, NULL));
}

static void submit_with(size_t tasks)
{
    while (tasks--)
        require(pb_submit_with(pool, nothing, NULL, (pb_submit_options){.priority = 1}));
}

static void join(size_t joins)
{
    while (joins--)
        pb_join(pool, nothing, NULL, nothing, NULL);
}

static void loop(size_t items) { pb_for(pool, items, 0, visit_items, NULL); }

static void fill_group(size_t tasks)
{
    pb_group *group;
    require(pb_group_create(&group, pool));
    while (tasks--)
        require(pb_group_submit(group, nothing, NULL));
    pb_group_destroy(group);
}

static void read_counters(size_t times)
{
    for (pb_counters counters; times--;)
        pb_pool_counters(pool, &counters);
}

typedef struct call {
    const char *name;
    void (*make)(size_t size);
    size_t sizes[3];
    bool is_inside;
} call;

static const call calls[] = {
    {"pb_pool_create and pb_pool_destroy: workers", create_and_destroy, {2, 64, 640}},
    {"pb_submit: tasks", submit, {1, 1000, 1000000}},
    {"pb_submit, inside: tasks", submit, {1, 1000, 1000000}, true},
    {"pb_submit_with: tasks", submit_with, {1, 1000, 1000000}},
    {"pb_join: joins", join, {1, 1000, 100000}},
    {"pb_join, inside: joins", join, {1, 1000, 100000}, true},
    {"pb_for: items", loop, {10, 100000, 100000000}},
    {"pb_group: tasks", fill_group, {1, 1000, 1000000}},
    {"pb_group, inside: tasks", fill_group, {1, 1000, 1000000}, true},
    {"pb_pool_counters: calls", read_counters, {1, 1000, 100000}},
};

typedef struct timing {
    const call *timed;
    size_t size;
} timing;

static void make_call(void *arg)
{
    const timing *self = arg;
    self->timed->make(self->size);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Each repeat ends with pb_wait_idle. */
static double median_ns(timing one)
{
    double rounds[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        int64_t start = clock_now_ns(), elapsed = 0, repeats = 0;
        for (int64_t batch = 1; elapsed < ROUND_NS; batch = repeats / 8 + 1) {
            for (int64_t end = repeats + batch; repeats < end; repeats++) {
                if (one.timed->is_inside)
                    pb_enter(pool, make_call, &one);
                else
                    make_call(&one);
                pb_wait_idle(pool);
            }
            elapsed = clock_now_ns() - start;
        }
        rounds[round] = (double)elapsed / (double)repeats;
    }
    qsort(rounds, ROUNDS, sizeof *rounds, ascending);
    return rounds[ROUNDS / 2];
}

int main(int argc, char **argv)
{
    design = argc > 1 ? argv[1] : NULL;
    require(pb_pool_create(&pool, design, &(pb_config){.workers = 2}));
    puts("Nanoseconds for each, at three sizes");
    for (const call *timed = calls; timed < calls + sizeof calls / sizeof *calls; timed++) {
        printf("%-44s", timed->name);
        for (int i = 0; i < 3; i++) {
            size_t size = timed->sizes[i];
            printf(" %9zu: %-8.3g", size, median_ns((timing){timed, size}) / (double)size);
        }
        putchar('\n');
    }
    pb_pool_destroy(pool);
    return EXIT_SUCCESS;
}
