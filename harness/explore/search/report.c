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

/* The same thread's nearest line on one side, or story.count if there is none. */
static size_t neighbour(size_t index, int direction)
{
    size_t i = index + (size_t)direction;
    while (i < story.count && story.lines[i].serial != story.lines[index].serial)
        i += (size_t)direction;
    return i < story.count ? i : story.count;
}

static void lower_rank(uint8_t *ranks, size_t index, unsigned rank)
{
    if (rank < ranks[index])
        ranks[index] = (uint8_t)rank;
}

/* Of a schedule that stayed long, only the last turns are told. */
static size_t first_told_turn(void)
{
    size_t first = story.count;
    for (unsigned turns = 0; first > 0 && turns < MAX_TURNS;)
        turns += story.lines[--first].weight == STORY_TURN;
    return first;
}

/* The lower a line's rank, the more it tells. Turns come first. Then come the events, by their
 * distance from a turn or from the end, and among them what a thread did around its turn. */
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
                distance = 1;
                lower_rank(ranks, neighbour(i, direction), direction < 0 ? 3 : 4);
            } else if (story.lines[i].weight == STORY_EVENT && !is_third_time(i)) {
                lower_rank(ranks, i, ++distance);
            }
        }
    }
    if (outcome.culprit && story.count > 0)
        ranks[story.count - 1] = 0;
    return ranks;
}

/* Leaves a rank of 0 on the lines to tell. Among equals, the later ones are told. */
static void pick_lines(uint8_t *ranks)
{
    unsigned picked = 0;
    for (unsigned rank = 0; rank < NEVER_SHOWN; rank++)
        for (size_t i = story.count; i-- > 0;)
            if (ranks[i] == rank)
                ranks[i] = picked++ < SHORT_STORY ? 0 : NEVER_SHOWN;
}

/* What a pre-empted thread was about to do shows only once it goes on. */
static void report_line(size_t index)
{
    const story_line *line = &story.lines[index], *next = &story.lines[neighbour(index, 1)];
    char action[2 * sizeof line->action];
    bool continues = strcmp(line->action, STORY_PREEMPTED) == 0 &&
                     next < story.lines + story.count && next->weight != STORY_TURN &&
                     next->frames.frames[0] == line->frames.frames[0];
    snprintf(action, sizeof action, "%s%s%s", line->action, continues ? " before it " : "",
             continues ? next->action : "");
    protocol_step(line->thread, action, line->frames.frames, line->frames.count);
}

static void report_story(void)
{
    uint8_t *ranks = rank_lines();
    pick_lines(ranks);
    size_t left_out = 0;
    for (size_t i = 0; i < story.count; i++) {
        if (ranks[i] == 0)
            report_line(i);
        else
            left_out += story.lines[i].weight != STORY_DETAIL;
    }
    if (left_out) {
        char text[80];
        snprintf(text, sizeof text, "Events that the story leaves out: %zu.", left_out);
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
