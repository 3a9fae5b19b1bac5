/* Every scenario, simplest first. X(name) is `const scenario name_scenario`. */
#ifndef HARNESS_VERIFY_SCENARIOS_LIST_H
#define HARNESS_VERIFY_SCENARIOS_LIST_H

#include "verify/scenarios/trial.h"

#define SCENARIOS(X)                                                                               \
    X(create_destroy)                                                                              \
    X(exactly_once)                                                                                \
    X(wait_idle)                                                                                   \
    X(reuse)                                                                                       \
    X(backlog)                                                                                     \
    X(worker_limit)                                                                                \
    X(nested)                                                                                      \
    X(fan_out)                                                                                     \
    X(two_thieves)                                                                                 \
    X(many_producers)                                                                              \
    X(many_waiters)                                                                                \
    X(waiting_producers)                                                                           \
    X(destroy_backlog)                                                                             \
    X(destroy_spawning)                                                                            \
    X(meet)                                                                                        \
    X(queued_meet)                                                                                 \
    X(block_on_child)                                                                              \
    X(children_meet)                                                                               \
    X(two_pools)                                                                                   \
    X(thread_failure)                                                                              \
    X(allocation_failure)                                                                          \
    X(enter)                                                                                       \
    X(join)                                                                                        \
    X(halves_meet)                                                                                 \
    X(loop)                                                                                        \
    X(shutdown)                                                                                    \
    X(submit_with)                                                                                 \
    X(groups)                                                                                      \
    X(shared_group)                                                                                \
    X(fair_turn)                                                                                   \
    X(long_backlog)                                                                                \
    X(wide_fan_out)                                                                                \
    X(long_life)                                                                                   \
    X(growth_failure)                                                                              \
    X(flood)                                                                                       \
    X(fork)                                                                                        \
    X(workloads)

#define DECLARE_SCENARIO(name) extern const scenario name##_scenario;
SCENARIOS(DECLARE_SCENARIO)

/* Describes the function run_NAME. The other fields of the scenario follow its promise. */
#define SCENARIO(name, promise, ...)                                                               \
    const scenario name##_scenario = {#name, promise, run_##name, __VA_ARGS__}

#endif
