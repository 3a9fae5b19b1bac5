#include "advise/jobs.h"

static int by_arrival(gconstpointer a, gconstpointer b, gpointer work)
{
    int64_t left = trace_at(work, *(const uint32_t *)a)->arrival_ns;
    int64_t right = trace_at(work, *(const uint32_t *)b)->arrival_ns;
    return (left > right) - (left < right);
}

uint32_t job_next_task(const job_list *self, uint32_t task)
{
    if (self->first_child[task] != NO_TASK)
        return self->first_child[task];
    while (task != NO_PARENT && self->next_sibling[task] == NO_TASK)
        task = trace_at(self->work, task)->parent;
    return task == NO_PARENT ? NO_TASK : self->next_sibling[task];
}

static void add_up(const job_list *self, job *whole)
{
    for (uint32_t index = whole->root; index != NO_TASK; index = job_next_task(self, index)) {
        const trace_task *task = trace_at(self->work, index);
        whole->tasks++;
        whole->urgent_tasks += task_is_urgent(self->work, task);
        whole->cpu_ns += (double)task->cpu_ns;
        whole->blocked_ns += (double)task->blocked_ns;
    }
}

job_list *job_list_new(const trace *work)
{
    uint32_t count = work->tasks->len;
    job_list *self = g_new(job_list, 1);
    *self =
        (job_list){work, g_new0(job, work->jobs), g_new(uint32_t, count), g_new(uint32_t, count)};
    g_autoptr(GArray) order = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), count);
    bool in_order = true;
    for (uint32_t index = 0; index < count; index++) {
        in_order &= index == 0 ||
                    trace_at(work, index - 1)->arrival_ns <= trace_at(work, index)->arrival_ns;
        g_array_append_val(order, index);
        self->first_child[index] = self->next_sibling[index] = NO_TASK;
    }
    if (!in_order)
        g_array_sort_with_data(order, by_arrival, (gpointer)work); /* stable */

    size_t jobs_left = work->jobs;
    for (uint32_t rank = count; rank-- > 0;) {
        uint32_t index = g_array_index(order, uint32_t, rank);
        const trace_task *task = trace_at(work, index);
        if (task->parent == NO_PARENT) {
            self->at[--jobs_left] = (job){index, .arrival_ns = task->arrival_ns};
        } else {
            self->next_sibling[index] = self->first_child[task->parent];
            self->first_child[task->parent] = index;
        }
    }
    for (size_t i = 0; i < work->jobs; i++)
        add_up(self, &self->at[i]);
    return self;
}

void job_list_free(job_list *self)
{
    g_free(self->at);
    g_free(self->first_child);
    g_free(self->next_sibling);
    g_free(self);
}
