/* A direct program is main.c and one file that calls one peer as its own users would, with no
 * adapter, on the same work as the workloads `empty`, `nested`, `fib`, `skynet` and `loop`. */
#ifndef BENCHMARKS_DIRECT_H
#define BENCHMARKS_DIRECT_H

#include <poolbench/base.h>

PB_BEGIN_DECLS

/* From main.c: the work of a task, and of a range of a loop. */
void direct_task(uint64_t number);
void direct_items(uint64_t first_number, size_t begin, size_t end);

/* From the peer's file. `joins` is true before fib, skynet and loop, whose caller may be a worker.
 */
void direct_start(unsigned workers, bool joins);

/* A peer leaves out those that it cannot do. Each returns with the pool idle. */
#define DIRECT_OPTIONAL __attribute__((weak))
DIRECT_OPTIONAL void direct_flat(uint64_t tasks);
/* A tree from task 0, in which each n below `parents` submits 2n + 1 and 2n + 2. */
DIRECT_OPTIONAL void direct_nested(uint64_t parents);
DIRECT_OPTIONAL uint64_t direct_fib(uint64_t n);
DIRECT_OPTIONAL uint64_t direct_skynet(uint64_t leaves);
DIRECT_OPTIONAL void direct_loops(size_t items, size_t repeats);

PB_END_DECLS
#endif
