/* Stores a run of made-up samples, to try the report at sizes that would take hours to measure.
 * Usage: made-up-run FOLDER POOLS WORKLOADS WORKER_COUNTS [CPU_NAME] */
#include "measure/store.h"

#include <math.h>

#define TASKS 1000
#define SPREAD 1e6 /* of the best pool over the worst, on the first workload */

static void add_samples(cell *into, unsigned count, double ns_a_task, GRand *random)
{
    for (unsigned i = 0; i < count; i++) {
        double cpu_ns = TASKS * ns_a_task * g_rand_double_range(random, 0.9, 1.1);
        sample *made = g_new(sample, 1);
        *made = (sample){CELL_OK,          .iterations = 1, .wall_ns = cpu_ns / sqrt(into->workers),
                         .cpu_ns = cpu_ns, .tasks = TASKS,  .peak_rss_kib = 2048};
        cell_add_sample(into, made);
    }
}

static void add_cells(results *run, unsigned pools, unsigned workload_number, unsigned counts,
                      GRand *random)
{
    g_autofree char *workload_text = g_strdup_printf("empty:tasks=%u", TASKS + workload_number);
    g_autoptr(choice) workload = choose_workload(workload_text, NULL);
    for (unsigned i = 0; i < pools; i++) {
        g_autofree char *pool_text = g_strdup_printf("bounded:capacity=%u", 16 + i);
        g_autoptr(choice) pool = choose_pool(pool_text, NULL, NULL);
        double ns_a_task = 10 * pow(SPREAD, (double)i / pools / (workload_number + 1));
        for (unsigned workers = 1; workers <= counts; workers++)
            add_samples(results_plan_cell(run, pool, workload, workers, NULL), run->samples,
                        ns_a_task, random);
    }
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    unsigned sizes[3];
    command_line_remember(argv);
    for (int i = 0; i < 3; i++)
        if (!parse_count("a size", i + 2 < argc ? argv[i + 2] : "", 1, 1000, &sizes[i], &error))
            return (int)print_error(error);

    g_autoptr(results) run = results_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(argv[1]));
    if (argc > 5) {
        machine *where = run->machines->pdata[0];
        g_free(where->cpu);
        where->cpu = g_strdup(argv[5]);
    }
    for (unsigned i = 0; i < sizes[1]; i++)
        add_cells(run, sizes[0], i, sizes[2], random);
    results_keep_shard(run, (shard){1, 1});
    results_rank(run);
    return store_save(run, argv[1], &error) ? EXIT_OK : (int)print_error(error);
}
