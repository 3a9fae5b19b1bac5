/* A line WORKLOAD(NAME) for each `const workload NAME_workload` of this folder. */
WORKLOAD(replay)
