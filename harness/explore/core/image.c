#include "explore/core/image.h"

#include "explore/core/machine.h"
#include "explore/core/region.h"

#include <link.h>
#include <string.h>

typedef void (*constructor)(int, char **);

static struct {
    span code, statics, locals_image;
    char *saved_statics;
    ptrdiff_t locals_offset; /* from the thread pointer */
    size_t locals_size;
    const constructor *constructors;
    size_t constructor_count;
} image;

static void find_constructors(const ElfW(Dyn) * entry)
{
    for (; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_INIT_ARRAY)
            image.constructors = (const constructor *)entry->d_un.d_ptr;
        if (entry->d_tag == DT_INIT_ARRAYSZ)
            image.constructor_count = entry->d_un.d_val / sizeof(constructor);
    }
}

/* The executable comes first, and is linked without PIE, so its addresses need no offset. */
static int inspect_executable(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    char *read_only_end = NULL;
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++) {
        span extent = {(char *)part->p_vaddr, part->p_memsz};
        if (part->p_type == PT_LOAD && (part->p_flags & PF_X))
            image.code = extent;
        if (part->p_type == PT_LOAD && (part->p_flags & PF_W))
            image.statics = extent;
        if (part->p_type == PT_GNU_RELRO)
            read_only_end = extent.start + extent.size;
        if (part->p_type == PT_DYNAMIC)
            find_constructors((const ElfW(Dyn) *)part->p_vaddr);
        if (part->p_type == PT_TLS) {
            image.locals_image = (span){extent.start, part->p_filesz};
            image.locals_size = extent.size;
            image.locals_offset = (char *)info->dlpi_tls_data - machine_thread_pointer();
        }
    }
    if (read_only_end > image.statics.start) {
        image.statics.size -= (size_t)(read_only_end - image.statics.start);
        image.statics.start = read_only_end;
    }
    return 1;
}

void image_inspect(void)
{
    dl_iterate_phdr(inspect_executable, NULL);
    image.saved_statics = region_reserve(0, image.statics.size + 1);
}

bool image_has_code_at(uintptr_t address)
{
    return address - (uintptr_t)image.code.start < image.code.size;
}

span image_statics(void) { return image.statics; }

void image_save_statics(void)
{
    memcpy(image.saved_statics, image.statics.start, image.statics.size);
}

void image_restore_statics(void)
{
    memcpy(image.statics.start, image.saved_statics, image.statics.size);
}

span image_locals(char *thread_pointer)
{
    return (span){thread_pointer + image.locals_offset, image.locals_size};
}

void image_reset_locals(char *thread_pointer)
{
    span locals = image_locals(thread_pointer);
    memset(locals.start, 0, locals.size);
    if (image.locals_image.size)
        memcpy(locals.start, image.locals_image.start, image.locals_image.size);
}

void image_construct(void (*except)(int, char **))
{
    static char *no_arguments[] = {NULL};
    for (size_t i = 0; i < image.constructor_count; i++)
        if (image.constructors[i] != except)
            image.constructors[i](0, no_arguments);
}
