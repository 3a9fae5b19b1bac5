#include "advise/family.h"

typedef struct member {
    const char *id, *parent; /* NULL for none */
    size_t line;
} member;

struct family {
    GArray *members;
    GStringChunk *names;
};

family *family_new(void)
{
    family *self = g_new(family, 1);
    *self = (family){g_array_new(FALSE, FALSE, sizeof(member)), g_string_chunk_new(1 << 20)};
    return self;
}

void family_free(family *self)
{
    g_array_unref(self->members);
    g_string_chunk_free(self->names);
    g_free(self);
}

/* A data frame writes 12 as 12.0 in a column that has gaps, as that of the parents has. */
static void drop_zero_fraction(char *name)
{
    char *mark = name + (*name == '-');
    while (g_ascii_isdigit(*mark))
        mark++;
    if (mark > name && (*mark == '.' || *mark == ',') && mark[1] == '0' && !mark[2])
        *mark = '\0';
}

static const char *keep(family *self, char *name)
{
    drop_zero_fraction(name);
    return *name ? g_string_chunk_insert(self->names, name) : NULL;
}

void family_add(family *self, size_t line, char *id, char *parent)
{
    member added = {keep(self, id), keep(self, parent), line};
    g_array_append_val(self->members, added);
}

static const member *member_at(const family *self, size_t index)
{
    return &g_array_index(self->members, member, index);
}

/* Unless a task has that id. */
static bool means_no_parent(const char *name)
{
    static const char *const words[] = {"0", "-1", "-", "none", "null", "nil", "na", "n/a", "nan"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(name, words[i]) == 0)
            return true;
    return false;
}

static gboolean fail_at_parent(const member *child, const csv_header *header, const char *cause,
                               GError **error)
{
    return fail_at_cell(error, child->line, &header->columns[ROLE_PARENT], child->parent, cause);
}

static gboolean index_ids(const family *self, const csv_header *header, GHashTable *by_id,
                          GError **error)
{
    for (guint i = 0; i < self->members->len; i++) {
        const member *next = member_at(self, i);
        if (next->id && !g_hash_table_insert(by_id, (char *)next->id, GUINT_TO_POINTER(i + 1)))
            return fail_at_cell(error, next->line, &header->columns[ROLE_ID], next->id,
                                "is a duplicate: an earlier task has the same id");
    }
    return TRUE;
}

static gboolean find_parents(const family *self, const csv_header *header, trace *tasks,
                             GError **error)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    if (!index_ids(self, header, by_id, error))
        return FALSE;
    for (size_t i = 0; i < self->members->len; i++) {
        const member *child = member_at(self, i);
        if (!child->parent)
            continue;
        guint found = GPOINTER_TO_UINT(g_hash_table_lookup(by_id, child->parent));
        if (found)
            trace_at(tasks, i)->parent = found - 1;
        else if (!means_no_parent(child->parent))
            return fail_at_parent(child, header, "is an unknown parent: no task has that id",
                                  error);
    }
    return TRUE;
}

/* Climbs from each task until it meets an earlier climb, or its own. */
static uint32_t find_cycle(const trace *tasks)
{
    g_autofree uint32_t *climb = g_new0(uint32_t, tasks->tasks->len);
    for (uint32_t start = 0; start < tasks->tasks->len; start++) {
        uint32_t at = start;
        for (; at != NO_PARENT && climb[at] == 0; at = trace_at(tasks, at)->parent)
            climb[at] = start + 1;
        if (at != NO_PARENT && climb[at] == start + 1)
            return at;
    }
    return NO_PARENT;
}

gboolean family_link(const family *self, const csv_header *header, trace *tasks, GError **error)
{
    if (!find_parents(self, header, tasks, error))
        return FALSE;
    uint32_t looped = find_cycle(tasks);
    if (looped != NO_PARENT)
        return fail_at_parent(member_at(self, looped), header,
                              "makes a cycle: the task is its own ancestor", error);
    for (size_t i = 0; i < tasks->tasks->len; i++) {
        const trace_task *task = trace_at(tasks, i);
        if (task->parent != NO_PARENT &&
            task->arrival_ns < trace_at(tasks, task->parent)->arrival_ns)
            return fail_at_parent(member_at(self, i), header,
                                  "arrives after this child; a child cannot arrive before its "
                                  "parent, and its arrival is on the same clock",
                                  error);
    }
    return TRUE;
}
