target_sources(
  harness
  PRIVATE command.c comparison.c contest.c git.c live.c output.c revision.c schedule.c sides.c
          stored.c)
