/* A line WORKLOAD(NAME) for each `const workload NAME_workload`, in the order of `list`. */
WORKLOAD(sleep)
WORKLOAD(cpu)
WORKLOAD(nested)
WORKLOAD(empty)
WORKLOAD(fib)
WORKLOAD(nqueens)
WORKLOAD(skynet)
WORKLOAD(uts)
WORKLOAD(mergesort)
WORKLOAD(matmul)
WORKLOAD(loop)
WORKLOAD(wavefront)
WORKLOAD(lifecycle)
#include "experiments/table.inc"
#include "replay/table.inc"
