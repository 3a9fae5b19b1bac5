target_sources(
  harness
  PRIVATE advice.c answer.c chrome_events.c command.c excerpt.c family.c header.c jobs.c summary.c
          tournament.c trace.c trace_chrome.c trace_csv.c values.c windows.c)
