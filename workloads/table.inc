/* A line WORKLOAD(NAME) for each `const workload NAME_workload`, in the order of `list`. */
WORKLOAD(sleep)
WORKLOAD(cpu)
WORKLOAD(nested)
WORKLOAD(empty)
#include "experiments/table.inc"
#include "replay/table.inc"
