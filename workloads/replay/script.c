#include "replay/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define DAMAGED "the file is not a replay.bin that this version of advise wrote"
#define MOST_ROUNDS_PER_NS 50

static bool is_time(int64_t ns) { return ns >= 0 && ns <= SCRIPT_LONGEST_NS; }

/* How many subtrees exactly fill [begin, end), in order of time; -1 if they do not. */
static int64_t count_subtrees(const script_task *tasks, uint64_t begin, uint64_t end)
{
    int64_t count = 0, last_ns = 0;
    for (uint64_t i = begin; i < end; i += tasks[i].size, count++) {
        if (tasks[i].size == 0 || i + tasks[i].size > end || tasks[i].at_ns < last_ns)
            return -1;
        last_ns = tasks[i].at_ns;
    }
    return count;
}

bool script_is_sound(const script_header *header, const script_task *tasks)
{
    if (count_subtrees(tasks, 0, header->tasks) != header->jobs)
        return false;
    for (uint64_t i = 0; i < header->tasks; i++) {
        const script_task *task = &tasks[i];
        if (!is_time(task->at_ns) || !is_time(task->cpu_ns) || !is_time(task->blocked_ns) ||
            count_subtrees(tasks, i + 1, i + task->size) < 0)
            return false;
    }
    return true;
}

static bool read_header(FILE *file, script_header *header)
{
    struct stat about;
    return fstat(fileno(file), &about) == 0 && S_ISREG(about.st_mode) &&
           fread(header, sizeof *header, 1, file) == 1 && header->magic == SCRIPT_MAGIC &&
           (uint64_t)about.st_size == sizeof *header + header->tasks * sizeof(script_task) &&
           header->mode <= SCRIPT_TIMED && header->jobs > 0 && header->jobs <= header->tasks &&
           is_time(header->quiet_ns) && header->rounds_per_ns > 0 &&
           header->rounds_per_ns <= MOST_ROUNDS_PER_NS;
}

static const char *read_tasks(FILE *file, const script_header *header, script_task **tasks)
{
    if (!(*tasks = calloc(header->tasks, sizeof **tasks)))
        return "out of memory";
    bool whole = fread(*tasks, sizeof **tasks, header->tasks, file) == header->tasks;
    return whole && script_is_sound(header, *tasks) ? NULL : DAMAGED;
}

const char *script_load(const char *path, script_header *header, script_task **tasks)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return "cannot open the file: give file=DIR/replay.bin, which 'advise --out DIR' writes";
    const char *problem = read_header(file, header) ? NULL : DAMAGED;
    if (!problem && tasks)
        problem = read_tasks(file, header, tasks);
    fclose(file);
    return problem;
}
