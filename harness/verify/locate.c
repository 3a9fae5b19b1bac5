#include "verify/locate.h"

#include "source/compiler.h"
#include "support/paths.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>

#define BLOCKING_CALLS                                                                             \
    "^__wrap_(pthread_cond_(timed|clock)?wait|cnd_(timed)?wait|sem_(timed|clock)?wait|syscall|"    \
    "pthread_barrier_wait|eventfd_read|read|poll|epoll_wait|select|(u|nano|thrd_)?sleep)$"

struct locator {
    Dwfl *session;
    Dwfl_Module *module;
    char **own_files;
};

locator *locator_new(const char *program, const char *const *own_files)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo};
    locator *self = g_new0(locator, 1);
    self->own_files = g_strdupv((char **)own_files);
    self->session = dwfl_begin(&callbacks);
    if (program)
        self->module = dwfl_report_elf(self->session, "child", program, -1, 0, false);
    dwfl_report_end(self->session, NULL, NULL);
    return self;
}

void locator_free(locator *self)
{
    dwfl_end(self->session);
    g_strfreev(self->own_files);
    g_free(self);
}

char *short_path(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *sources = runtime_path("src");
    g_autofree char *here = g_get_current_dir();
    for (const char *const *base = WORDS(sources, here); *base; base++)
        if (g_str_has_prefix(whole, *base) && whole[strlen(*base)] == '/')
            return g_strdup(whole + strlen(*base) + 1);
    return g_steal_pointer(&whole);
}

static char *place(const char *file, int line)
{
    g_autofree char *path = short_path(file);
    return g_strdup_printf("%s:%d", path, line);
}

/* The compilation unit of the call before a return address, and that call's file and line. */
static Dwarf_Die *find_call(locator *self, guint64 return_address, const char **file, int *line)
{
    Dwarf_Addr bias, address = return_address - 1;
    if (!self->module || dwfl_addrmodule(self->session, address) != self->module)
        return NULL;
    Dwarf_Die *unit = dwfl_module_addrdie(self->module, address, &bias);
    Dwarf_Line *row =
        unit && dwarf_haspc(unit, address) > 0 ? dwarf_getsrc_die(unit, address) : NULL;
    if (!row || !(*file = dwarf_linesrc(row, NULL, NULL)) || dwarf_lineno(row, line) != 0)
        return NULL;
    return unit;
}

char *locate_call(locator *self, guint64 return_address)
{
    const char *file;
    int line;
    return find_call(self, return_address, &file, &line) ? place(file, line) : NULL;
}

static gboolean is_one_of(Dwarf_Die *unit, const char *const *files)
{
    const char *name = dwarf_diename(unit);
    g_autofree char *path = name ? g_canonicalize_filename(name, NULL) : NULL;
    return path && g_strv_contains(files, path);
}

/* The payload counts, since that is where a task's or a waiter's side of a race is. */
static gboolean is_pool_code(const locator *self, Dwarf_Die *unit)
{
    const char *name = dwarf_diename(unit);
    if (name && g_str_has_suffix(name, "/verify/scenarios/payload.c"))
        return TRUE;
    if (*self->own_files)
        return is_one_of(unit, (const char *const *)self->own_files);
    return name && (strstr(name, "/src/pools/") || strstr(name, "/src/workloads/"));
}

static Dwarf_Word number_of(Dwarf_Die *scope, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(scope, name, &attribute), &number);
    return number;
}

/* The scopes around an address as the code has them, innermost first. */
static int scopes_at(Dwarf_Die *unit, Dwarf_Addr address, Dwarf_Die **scopes)
{
    Dwarf_Die *lexical = NULL;
    int count = dwarf_getscopes(unit, address, &lexical);
    if (count > 0)
        count = dwarf_getscopes_die(lexical, scopes);
    free(lexical);
    return count;
}

static gboolean is_scenario_code(const locator *self, Dwarf_Die *unit)
{
    (void)self;
    const char *name = dwarf_diename(unit);
    return name && strstr(name, "/verify/scenarios/") && !g_str_has_suffix(name, "/trial.c");
}

static void add_frames(locator *self, guint64 return_address,
                       gboolean (*is_shown)(const locator *, Dwarf_Die *), GStrvBuilder *frames)
{
    const char *file;
    int line;
    Dwarf_Die *unit = find_call(self, return_address, &file, &line), *scopes = NULL;
    if (!unit || !is_shown(self, unit))
        return;
    Dwarf_Files *files = NULL;
    dwarf_getsrcfiles(unit, &files, NULL);
    int count = scopes_at(unit, return_address - 1, &scopes);
    for (int i = 0; i < count && file; i++) {
        int tag = dwarf_tag(&scopes[i]);
        if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine)
            continue;
        g_autofree char *where = place(file, line);
        g_autofree char *frame = g_strjoin(" in ", where, dwarf_diename(&scopes[i]), NULL);
        if (!strstr(file, "/usr/include/"))
            g_strv_builder_add(frames, frame);
        if (tag == DW_TAG_subprogram)
            break;
        file = dwarf_filesrc(files, number_of(&scopes[i], DW_AT_call_file), NULL, NULL);
        line = (int)number_of(&scopes[i], DW_AT_call_line);
    }
    if (count <= 0) {
        g_autofree char *where = place(file, line);
        g_strv_builder_add(frames, where);
    }
    free(scopes);
}

char **locate_frames(locator *self, const guint64 *return_addresses, size_t count)
{
    g_autoptr(GStrvBuilder) frames = g_strv_builder_new();
    for (size_t i = 0; i < count; i++)
        add_frames(self, return_addresses[i], is_pool_code, frames);
    return g_strv_builder_end(frames);
}

char **locate_thread(locator *self, const guint64 *return_addresses, size_t count)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    char **frames = locate_frames(self, return_addresses, count);
    for (size_t i = 0; i < count && !*frames; i++) {
        add_frames(self, return_addresses[i], is_scenario_code, builder);
        g_strfreev(frames);
        frames = g_strv_builder_end(builder);
    }
    return frames;
}

const char *locate_symbol(locator *self, guint64 address)
{
    GElf_Off offset;
    GElf_Sym symbol;
    const char *name = self->module ? dwfl_module_addrinfo(self->module, address, &offset, &symbol,
                                                           NULL, NULL, NULL)
                                    : NULL;
    return name && offset < symbol.st_size ? name : NULL;
}

/* Past what was inlined from system headers. libstdc++'s own code has no lines. */
static char *describe_call(locator *self, guint64 return_address)
{
    g_auto(GStrv) frames = locate_frames(self, &return_address, 1);
    char *where = locate_call(self, return_address);
    if (where && g_str_has_prefix(where, "/usr/include/") && *frames) {
        g_free(where);
        return g_strdup(*frames);
    }
    const char *function = where ? NULL : locate_symbol(self, return_address);
    if (function && g_regex_match_simple("^(_Z|__cxa_)", function, G_REGEX_RAW, 0))
        return g_strdup(g_str_has_prefix(function, "_Zn") ? "operator new" : "libstdc++");
    return where;
}

static gboolean replace_address(const GMatchInfo *match, GString *text, gpointer self)
{
    g_autofree char *found = g_match_info_fetch(match, 0);
    guint64 address = g_ascii_strtoull(found + 1, NULL, 16);
    g_autofree char *name =
        *found == '@' ? describe_call(self, address) : g_strdup(locate_symbol(self, address));
    g_string_append(text, name ? name : found + 1);
    return FALSE;
}

char *locate_in_text(locator *self, const char *text)
{
    g_autoptr(GRegex) address = g_regex_new("[@&]0x[0-9a-f]+", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(address, text, -1, 0, 0, replace_address, self, NULL);
}

static void add_blocking_calls(locator *self, Elf *elf, Elf_Scn *section, const GElf_Shdr *header,
                               const char *const *files, GHashTable *calls)
{
    Elf_Scn *table = elf_getscn(elf, header->sh_link);
    GElf_Shdr table_header;
    if (!gelf_getshdr(table, &table_header) || table_header.sh_type != SHT_SYMTAB)
        return;
    g_autoptr(GRegex) blocking = g_regex_new(BLOCKING_CALLS, G_REGEX_RAW, 0, NULL);
    Elf_Data *data = elf_getdata(section, NULL), *symbols = elf_getdata(table, NULL);
    GElf_Rela reference;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(data, i, &reference); i++) {
        if (!gelf_getsym(symbols, (int)GELF_R_SYM(reference.r_info), &symbol))
            continue;
        const char *name = elf_strptr(elf, table_header.sh_link, symbol.st_name), *file;
        if (!name || !g_str_has_prefix(name, "__wrap_") || !g_regex_match(blocking, name, 0, NULL))
            continue;
        /* The call's last four bytes are what is relocated. */
        int line;
        Dwarf_Die *unit = find_call(self, reference.r_offset + 4, &file, &line);
        if (unit && is_one_of(unit, files))
            g_hash_table_insert(calls, place(file, line), g_strdup(name + strlen("__wrap_")));
    }
}

GHashTable *locate_blocking_calls(locator *self, const char *const *files)
{
    GHashTable *calls = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    GElf_Addr bias;
    Elf *elf = self->module ? dwfl_module_getelf(self->module, &bias) : NULL;
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header, target;
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
            gelf_getshdr(elf_getscn(elf, header.sh_info), &target) &&
            target.sh_flags & SHF_EXECINSTR)
            add_blocking_calls(self, elf, section, &header, files, calls);
    }
    return calls;
}
