/* Any bytes are refused with a cause, or give a trace whose scripts the replay accepts. */
#include "advise/excerpt.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(trace) work = trace_parse((const char *)data, size, &(trace_options){0}, &error);
    if (!work == !error)
        abort();
    g_autoptr(job_list) jobs = work ? job_list_new(work) : NULL;
    for (int speed = 0; work && speed < 2; speed++) {
        g_autoptr(excerpt) part = excerpt_new(jobs, (excerpt_limits){2e6, speed, 2, 4, 1});
        if (part->header.jobs == 0 ||
            !script_is_sound(&part->header, (script_task *)part->tasks->data))
            abort();
    }
    return 0;
}
