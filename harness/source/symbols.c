#include "source/symbols.h"

#include "support/error.h"

#include <gelf.h>

static void read_table(symbols *names, Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = (int)header->sh_info; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (name)
            g_hash_table_add(symbol.st_shndx == SHN_UNDEF ? names->imported : names->defined,
                             g_strdup(name));
    }
}

static gboolean read_object(symbols *names, const char *path, GError **error)
{
    g_autofree char *image = NULL;
    gsize length;
    if (!g_file_get_contents(path, &image, &length, error))
        return FALSE;
    Elf *elf = elf_memory(image, length);
    gboolean is_object = elf_kind(elf) == ELF_K_ELF;
    for (Elf_Scn *section = NULL; is_object && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
            read_table(names, elf, section, &header);
    }
    elf_end(elf);
    return is_object || fail(error, EXIT_BAD_INPUT, "the compiler's output %s is not ELF", path);
}

static gboolean is_in(gpointer name, gpointer unused, gpointer set)
{
    (void)unused;
    return g_hash_table_contains(set, name);
}

gboolean symbols_meet(GHashTable *set, GHashTable *other)
{
    return g_hash_table_find(set, is_in, other) != NULL;
}

symbols *symbols_read(const char *const *objects, GError **error)
{
    g_autoptr(symbols) names = g_new(symbols, 1);
    names->defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    names->imported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    elf_version(EV_CURRENT);
    for (; *objects; objects++)
        if (!read_object(names, *objects, error))
            return NULL;
    g_hash_table_foreach_remove(names->imported, is_in, names->defined);
    return g_steal_pointer(&names);
}

void symbols_free(symbols *names)
{
    g_hash_table_unref(names->defined);
    g_hash_table_unref(names->imported);
    g_free(names);
}

char **symbols_starting(GHashTable *set, const char *prefix)
{
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(set), (GCompareFunc)g_strcmp0);
    for (const GList *name = names; name; name = name->next)
        if (g_str_has_prefix(name->data, prefix))
            g_strv_builder_add(found, name->data);
    return g_strv_builder_end(found);
}
