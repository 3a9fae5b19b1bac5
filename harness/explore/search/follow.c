#include "explore/search/follow.h"

#include <string.h>

static const script *followed;
static size_t cursors[MAX_THREADS]; /* no deviation before this is still to come for the thread */

static unsigned answer_from_script(choice_kind kind, bit_set options, unsigned usual)
{
    for (size_t *next = &cursors[current->id]; *next < followed->count; ++*next) {
        const deviation *planned = &followed->deviations[*next];
        if (planned->thread != current->id || planned->index < current->choices)
            continue;
        bool fits = planned->index == current->choices && planned->kind == kind &&
                    options & bit(planned->answer);
        return fits ? planned->answer : usual;
    }
    return usual;
}

chooser follow(const script *guide)
{
    followed = guide;
    memset(cursors, 0, sizeof cursors);
    return answer_from_script;
}

static unsigned answer_by_landmark(choice_kind kind, bit_set options, unsigned usual)
{
    uint32_t landmark = choice_landmark(kind);
    for (size_t i = 0; i < followed->count; i++) {
        const deviation *planned = &followed->deviations[i];
        if (planned->landmark == landmark && planned->thread == current->id &&
            planned->kind == kind && options & bit(planned->answer))
            return planned->answer;
    }
    return usual;
}

chooser follow_landmarks(const script *guide)
{
    followed = guide;
    return answer_by_landmark;
}
