target_sources(
  workloads PRIVATE arrivals.c backlog.c event_loop.c kitchen.c loopback.c open_loop.c ping_pong.c
                    schedule.c wake.c)
