#include "suite/place.h"

#define PLACE_FORMAT "{ss ss ss ss ss sf si}"

void place_add(cell *planned, const place *where)
{
    if (!planned->tags)
        planned->tags = json_array();
    json_array_append_new(planned->tags,
                          json_pack(PLACE_FORMAT, "sweep", where->sweep, "pool", where->pool,
                                    "workers", where->workers, "series", where->series, "workload",
                                    where->workload, "step", where->step, "number", where->number));
}

bool place_at(const cell *planned, size_t index, place *where)
{
    json_t *stored = json_array_get(planned->tags, index);
    return stored &&
           json_unpack(stored, PLACE_FORMAT, "sweep", &where->sweep, "pool", &where->pool,
                       "workers", &where->workers, "series", &where->series, "workload",
                       &where->workload, "step", &where->step, "number", &where->number) == 0;
}
