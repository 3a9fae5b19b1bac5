/* What each thread did, in words. Only the last run of a faulty schedule is recorded. */
#ifndef HARNESS_EXPLORE_CORE_STORY_H
#define HARNESS_EXPLORE_CORE_STORY_H

#include "explore/core/export.h"
#include "explore/core/outcome.h"

typedef enum story_weight {
    STORY_DETAIL, /* a lock, a load, a store: shown only next to a turn */
    STORY_EVENT,  /* a wait, a wake-up, a note of the scenario */
    STORY_TURN    /* a deviation, on which the fault depends */
} story_weight;

#define STORY_PREEMPTED "is pre-empted"

typedef struct story_line {
    story_weight weight;
    unsigned serial; /* of the thread */
    char thread[24];
    char action[200];
    backtrace frames;
} story_line;

typedef struct story_state {
    bool recording;
    size_t count;
    story_line *lines;
} story_state;

extern story_state story;

void story_reset(bool recording);
void story_add(story_weight weight, const char *format, ...) PRINTF_LIKE(2);

/* The current thread's action. The arguments cost nothing unless the story is being recorded. */
#define TELL(weight, ...)                                                                          \
    do {                                                                                           \
        if (UNLIKELY(story.recording))                                                             \
            story_add(weight, __VA_ARGS__);                                                        \
    } while (0)

#endif
