/* A first-in, first-out array. Taking the first task shifts the rest. Not thread-safe. */
#ifndef PB_QUEUES_ARRAY_H
#define PB_QUEUES_ARRAY_H

#include "queues/grow.h"

typedef struct pb__array {
    pb__task *tasks;
    size_t length, capacity;
} pb__array;

static inline bool pb__array_push(pb__array *array, pb__task task)
{
    if (array->length == array->capacity) {
        pb__task *grown = pb__grow(array->tasks, &array->capacity, sizeof task);
        if (!grown)
            return false;
        array->tasks = grown;
    }
    array->tasks[array->length++] = task;
    return true;
}

static inline pb__task pb__array_pop(pb__array *array)
{
    pb__task first = array->tasks[0];
    memmove(array->tasks, array->tasks + 1, --array->length * sizeof first);
    return first;
}

static inline void pb__array_free(pb__array *array) { free(array->tasks); }

#endif
