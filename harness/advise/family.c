#include "advise/family.h"

/* On millions of rows, the time goes in fresh pages and cache misses. So a task takes few bytes
 * here, and the index of ids is no GHashTable: it is sized once, and its slots are fetched ahead.
 */
enum { LOOK_AHEAD = 16 };

typedef struct member {
    uint32_t names_at; /* the file's size limit keeps both in range */
    uint32_t line;
} member;

struct family {
    GArray *members;
    GString *names; /* each member's id and then its parent's, each with its NUL; "" for none */
};

typedef struct slot {
    uint32_t hash;
    uint32_t number; /* a member's index plus one; 0 while the slot is free */
} slot;

/* Open addressing, with a third of the slots free. */
typedef struct id_index {
    slot *slots;
    size_t size;
} id_index;

family *family_new(void)
{
    family *self = g_new(family, 1);
    *self = (family){g_array_new(FALSE, FALSE, sizeof(member)), g_string_new(NULL)};
    return self;
}

void family_free(family *self)
{
    g_array_unref(self->members);
    g_string_free(self->names, TRUE);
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

static void keep(family *self, char *name)
{
    drop_zero_fraction(name);
    g_string_append_len(self->names, name, (gssize)strlen(name) + 1);
}

void family_add(family *self, size_t line, char *id, char *parent)
{
    member added = {(uint32_t)self->names->len, (uint32_t)line};
    g_array_append_val(self->members, added);
    keep(self, id);
    keep(self, parent);
}

/* `which` is ROLE_ID or ROLE_PARENT. */
static const char *name_of(const family *self, size_t index, role which)
{
    const char *id = self->names->str + g_array_index(self->members, member, index).names_at;
    return which == ROLE_ID ? id : id + strlen(id) + 1;
}

/* The multiplication spreads the neighbouring hashes of ids that count up. */
static uint32_t hash_of(const char *name) { return g_str_hash(name) * 0x9e3779b1U; }

static size_t home_of(const id_index *ids, uint32_t hash)
{
    return (uint64_t)hash * ids->size >> 32;
}

/* The slot that has the member's id or parent, or the free one that would. NULL if it has none. */
static slot *slot_for(const family *self, const id_index *ids, size_t index, role which)
{
    size_t ahead = MIN(index + LOOK_AHEAD, self->members->len - 1);
    __builtin_prefetch(&ids->slots[home_of(ids, hash_of(name_of(self, ahead, which)))]);
    const char *name = name_of(self, index, which);
    if (!*name)
        return NULL;
    uint32_t hash = hash_of(name);
    for (size_t at = home_of(ids, hash);; at = at + 1 < ids->size ? at + 1 : 0) {
        slot *found = &ids->slots[at];
        if (!found->number)
            found->hash = hash;
        if (!found->number ||
            (found->hash == hash && g_str_equal(name, name_of(self, found->number - 1, ROLE_ID))))
            return found;
    }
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

static gboolean fail_at(const family *self, size_t index, role which, const csv_header *header,
                        const char *cause, GError **error)
{
    return fail_at_cell(error, g_array_index(self->members, member, index).line,
                        &header->columns[which], name_of(self, index, which), cause);
}

static gboolean index_ids(const family *self, const csv_header *header, const id_index *ids,
                          GError **error)
{
    for (uint32_t i = 0; i < self->members->len; i++) {
        slot *place = slot_for(self, ids, i, ROLE_ID);
        if (place && place->number)
            return fail_at(self, i, ROLE_ID, header,
                           "is a duplicate: an earlier task has the same id", error);
        if (place)
            place->number = i + 1;
    }
    return TRUE;
}

static gboolean find_parents(const family *self, const csv_header *header, trace *tasks,
                             GError **error)
{
    size_t size = self->members->len + self->members->len / 2 + 1;
    g_autofree slot *slots = g_new0(slot, size);
    id_index ids = {slots, size};
    if (!index_ids(self, header, &ids, error))
        return FALSE;
    for (size_t i = 0; i < self->members->len; i++) {
        const slot *found = slot_for(self, &ids, i, ROLE_PARENT);
        if (found && found->number)
            trace_at(tasks, i)->parent = found->number - 1;
        else if (found && !means_no_parent(name_of(self, i, ROLE_PARENT)))
            return fail_at(self, i, ROLE_PARENT, header,
                           "is an unknown parent: no task has that id", error);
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
        return fail_at(self, looped, ROLE_PARENT, header,
                       "makes a cycle: the task is its own ancestor", error);
    for (size_t i = 0; i < tasks->tasks->len; i++) {
        const trace_task *task = trace_at(tasks, i);
        if (task->parent != NO_PARENT &&
            task->arrival_ns < trace_at(tasks, task->parent)->arrival_ns)
            return fail_at(self, i, ROLE_PARENT, header,
                           "arrives after this child; a child cannot arrive before its "
                           "parent, and its arrival is on the same clock",
                           error);
    }
    return TRUE;
}
