#include "kit/needs.h"

static const char *waived_promise(unsigned waived)
{
#define RETURN_IF_WAIVED(flag, bit, promise)                                                       \
    if (waived & (flag))                                                                           \
        return "the pool does not promise that " promise;
    PB_WAIVERS(RETURN_IF_WAIVED)
    return NULL;
}

const char *needs_unmet(unsigned needs, const pb_backend *backend, pb_promises promises)
{
    bool builds_join = (needs & NEEDS_JOIN) && !backend->join;
    bool builds_loop = (needs & NEEDS_LOOP) && !backend->parallel_for;
    if (builds_join || (builds_loop && !backend->join))
        needs |= NEEDS_NESTED_SUBMIT;
    if (needs & NEEDS_MANY_PRODUCERS)
        needs |= NEEDS_OUTSIDE_SUBMIT;

    if ((needs & (NEEDS_SUBMIT | NEEDS_OUTSIDE_SUBMIT | NEEDS_NESTED_SUBMIT)) && !backend->submit)
        return "the pool runs only parallel loops";
    if ((needs & NEEDS_OUTSIDE_SUBMIT) && (promises.traits & PB_TRAIT_INSIDE_ONLY))
        return "the pool takes no tasks from outside threads";
    if ((needs & NEEDS_EVERY_TASK) && (promises.traits & PB_TRAIT_DROPS_TASKS))
        return "the pool drops tasks by policy, and this work needs every one";
    if ((needs & NEEDS_PRIORITY) && !(promises.traits & PB_TRAIT_PRIORITY))
        return "the pool has no priorities";
    if ((needs & NEEDS_SHARED_JOINS) && !(promises.traits & PB_TRAIT_SHARES_OUTER_JOINS))
        return "the pool does not promise to share its joins";
    return waived_promise(needs & promises.lacks);
}
