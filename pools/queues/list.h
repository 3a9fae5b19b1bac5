/* A first-in, first-out linked list, one node a task. Not thread-safe. */
#ifndef PB_QUEUES_LIST_H
#define PB_QUEUES_LIST_H

#include "core/basics.h"

typedef struct pb__list_node {
    struct pb__list_node *next;
    pb__task task;
} pb__list_node;

typedef struct pb__list {
    pb__list_node *first, *last;
} pb__list;

static inline bool pb__list_push(pb__list *list, pb__task task)
{
    pb__list_node *node = malloc(sizeof *node);
    if (!node)
        return false;
    *node = (pb__list_node){NULL, task};
    *(list->first ? &list->last->next : &list->first) = node;
    list->last = node;
    return true;
}

static inline pb__task pb__list_pop(pb__list *list)
{
    pb__list_node first = *list->first;
    free(list->first);
    list->first = first.next;
    return first.task;
}

static inline void pb__list_free(pb__list *list)
{
    while (list->first)
        pb__list_pop(list);
}

#endif
