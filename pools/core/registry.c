/* The table of built-in designs. */
#include "core/options.h"
#include "core/status.h"

/* The first is the default. */
#define DESIGNS(X)                                                                                 \
    X(adaptive)                                                                                    \
    X(array)                                                                                       \
    X(ring)                                                                                        \
    X(linked)                                                                                      \
    X(busy_wait)                                                                                   \
    X(bounded)                                                                                     \
    X(priority)                                                                                    \
    X(elastic)                                                                                     \
    X(thread_per_task)                                                                             \
    X(work_stealing)                                                                               \
    X(chase_lev)                                                                                   \
    X(mpmc)                                                                                        \
    X(inline)

#define DECLARE(name) extern const pb_backend pb__design_##name;
DESIGNS(DECLARE)

#define ROW(name) &pb__design_##name,
static const pb_backend *const designs[] = {DESIGNS(ROW)};

const pb_backend *pb_design_at(size_t index)
{
    return index < sizeof designs / sizeof *designs ? designs[index] : NULL;
}

const pb_backend *pb_design_find(const char *text, const char **options)
{
    size_t length = strcspn(text, ":");
    if (options)
        *options = text + length + (text[length] == ':');
    pb__nearest nearest = {text, length};
    for (size_t index = 0; pb_design_at(index); index++)
        pb__nearest_offer(&nearest, designs[index]->name, index);
    if (nearest.distance == 0)
        return designs[nearest.index];
    pb__fail(PB_INVALID, "unknown design '%.*s'; did you mean '%s'?", (int)pb__min(length, 40),
             text, designs[nearest.index]->name);
    return NULL;
}
