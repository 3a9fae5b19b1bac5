target_sources(
  harness
  PRIVATE arguments.c
          child.c
          error.c
          escape.c
          files.c
          format.c
          interrupt.c
          memory.c
          paths.c
          progress.c
          spawn.c
          table.c
          terminal.c)
