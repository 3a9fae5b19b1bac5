/* A line WORKLOAD(NAME) for each `const workload NAME_workload` of this folder. */
WORKLOAD(arrivals)
WORKLOAD(wake)
WORKLOAD(backlog)
WORKLOAD(ping_pong)
WORKLOAD(kitchen)
WORKLOAD(event_loop)
