#include "report/names.h"

names *names_new(void)
{
    names *self = g_new(names, 1);
    self->in_order = g_ptr_array_new_with_free_func(g_free);
    self->numbers = g_hash_table_new(g_str_hash, g_str_equal);
    return self;
}

void names_free(names *self)
{
    g_hash_table_unref(self->numbers);
    g_ptr_array_unref(self->in_order);
    g_free(self);
}

guint names_number(names *self, const char *name)
{
    void *number = NULL;
    if (!g_hash_table_lookup_extended(self->numbers, name, NULL, &number)) {
        char *copy = g_strdup(name);
        number = GUINT_TO_POINTER(self->in_order->len);
        g_ptr_array_add(self->in_order, copy);
        g_hash_table_insert(self->numbers, copy, number);
    }
    return GPOINTER_TO_UINT(number);
}

gboolean names_add(names *self, const char *name)
{
    guint before = names_count(self);
    return names_number(self, name) == before;
}
