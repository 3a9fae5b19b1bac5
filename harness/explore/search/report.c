#include "explore/search/report.h"

#include "explore/core/region.h"
#include "explore/core/scheduler.h"
#include "explore/core/story.h"
#include "explore/memory/witness.h"
#include "explore/search/diagnose.h"

#include <stdio.h>
#include <string.h>

#define SHORT_STORY 20
#define MAX_TURNS 8
#define MAX_THREADS_SHOWN 12
#define REPEAT_WINDOW 40
#define NEVER_SHOWN 255

static void report_thread(const thread *shown)
{
    const char *state = "is running";
    backtrace frames = backtrace_from(shown, 0, shown->frame);
    if (shown == outcome.culprit) {
        state = "is at the fault";
        frames = outcome.culprit_frames;
    } else if (scheduler.blocked & bit(shown->id)) {
        state = describe_wait(&shown->blocker);
    } else if (!shown->frame) {
        state = "has not run yet";
    } else if (outcome.kind == FINDING_LIVELOCK) {
        state = "keeps running";
    }
    protocol_thread(thread_name(shown), state, frames.frames, frames.count);
}

static void report_threads(void)
{
    unsigned shown = 0;
    for (const thread *one = threads.slots; one < threads.slots + threads.slots_used; one++)
        if (!one->ended && (one == outcome.culprit || shown++ < MAX_THREADS_SHOWN))
            report_thread(one);
}

static bool is_third_time(size_t index)
{
    const story_line *line = &story.lines[index];
    unsigned times = 1;
    for (size_t i = index > REPEAT_WINDOW ? index - REPEAT_WINDOW : 0; i < index; i++)
        times += story.lines[i].serial == line->serial &&
                 story.lines[i].frames.frames[0] == line->frames.frames[0] &&
                 strcmp(story.lines[i].action, line->action) == 0;
    return times >= 3;
}

/* Lowers the rank of the lines of one thread on one side of a turn. */
static void rank_neighbours(uint8_t *ranks, size_t turn, int direction)
{
    uint8_t rank = direction < 0 ? 1 : 2;
    for (size_t i = turn + (size_t)direction; i < story.count && rank < 6; i += (size_t)direction)
        if (story.lines[i].serial == story.lines[turn].serial) {
            if (ranks[i] > rank)
                ranks[i] = rank;
            rank += 4;
        }
}

/* Of a schedule that stayed long, only the last turns are told. */
static size_t first_told_turn(void)
{
    size_t first = story.count;
    for (unsigned turns = 0; first > 0 && turns < MAX_TURNS;)
        turns += story.lines[--first].weight == STORY_TURN;
    return first;
}

/* The lower a line's rank, the more it tells. Turns come first, then what their threads did just
 * before and after, then the events by their distance from a turn or from the end. */
static uint8_t *rank_lines(void)
{
    uint8_t *ranks = region_reserve(0, story.count + 1);
    memset(ranks, NEVER_SHOWN, story.count);
    size_t first_turn = first_told_turn();
    for (int direction = -1; direction <= 1; direction += 2) {
        unsigned distance = direction < 0 ? 0 : NEVER_SHOWN;
        for (size_t i = direction < 0 ? story.count - 1 : 0; i < story.count;
             i += (size_t)direction) {
            if (story.lines[i].weight == STORY_TURN && i >= first_turn) {
                ranks[i] = 0;
                distance = 0;
                rank_neighbours(ranks, i, direction);
            } else if (story.lines[i].weight == STORY_EVENT && !is_third_time(i) &&
                       ++distance < ranks[i]) {
                ranks[i] = (uint8_t)distance;
            }
        }
    }
    if (outcome.culprit && story.count > 0)
        ranks[story.count - 1] = 0;
    return ranks;
}

static unsigned highest_rank_that_fits(const uint8_t *ranks)
{
    size_t lines_of_rank[NEVER_SHOWN + 1] = {0};
    for (size_t i = 0; i < story.count; i++)
        lines_of_rank[ranks[i]]++;
    unsigned rank = 0;
    for (size_t total = lines_of_rank[0]; rank + 1 < NEVER_SHOWN; rank++)
        if ((total += lines_of_rank[rank + 1]) > SHORT_STORY)
            break;
    return rank;
}

static void report_story(void)
{
    const uint8_t *ranks = rank_lines();
    unsigned highest = highest_rank_that_fits(ranks);
    size_t first = story.count, left_out = 0;
    for (unsigned shown = 0; first > 0 && shown < SHORT_STORY;)
        shown += ranks[--first] <= highest;
    for (size_t i = 0; i < story.count; i++) {
        const story_line *line = &story.lines[i];
        if (i >= first && ranks[i] <= highest)
            protocol_step(line->thread, line->action, line->frames.frames, line->frames.count);
        else
            left_out += line->weight != STORY_DETAIL;
    }
    if (left_out) {
        char text[80];
        snprintf(text, sizeof text, "The story leaves out %zu less telling events.", left_out);
        protocol_remark(text);
    }
}

bool report_schedule(const run_settings *settings, const script *schedule, const char *token)
{
    run_settings narrated = *settings;
    narrated.narrate = true;
    if (run_schedule(&narrated, follow(schedule)) != VERDICT_FAULT)
        return false;

    protocol_finding(outcome.kind, settings->scene, outcome.waiver, token, outcome.message);
    report_threads();
    report_story();
    for (size_t i = 0; i < witnessed.count; i++)
        protocol_remark(witnessed.sentences[i]);
    outcome.trap = false;
    diagnose(settings, last_symptom(), schedule);
    return true;
}
