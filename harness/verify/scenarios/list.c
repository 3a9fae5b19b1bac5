#include "verify/scenarios/list.h"

#define SCENARIO_ROW(name) &name##_scenario,
static const scenario *const scenarios[] = {SCENARIOS(SCENARIO_ROW)};

scenario_subject subject;

const scenario *scenario_at(size_t index)
{
    return index < LENGTH(scenarios) ? scenarios[index] : NULL;
}
