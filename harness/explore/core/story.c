#include "explore/core/story.h"

#include "explore/core/region.h"
#include "explore/core/scheduler.h"
#include "explore/core/spin.h"

#include <stdarg.h>
#include <stdio.h>

#define MAX_LINES 200000

story_state story;

void story_reset(bool recording)
{
    story.recording = recording;
    if (!recording)
        return;
    story.count = 0;
    if (!story.lines)
        story.lines = region_reserve(0, MAX_LINES * sizeof *story.lines);
}

void story_add(story_weight weight, const char *format, ...)
{
    bool repetitive = spin.steps_left > 0 || scheduler_is_stalling();
    if (story.count == MAX_LINES || (repetitive && weight == STORY_DETAIL) ||
        (scheduler_is_stalling() && story.count > MAX_LINES / 100 && weight != STORY_TURN))
        return;
    story_line *line = &story.lines[story.count++];
    line->weight = weight;
    line->serial = current->serial;
    line->frames = backtrace_from(current, 0, __builtin_frame_address(0));
    snprintf(line->thread, sizeof line->thread, "%s", thread_name(current));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->action, sizeof line->action, format, arguments);
    va_end(arguments);
}
