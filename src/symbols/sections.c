#include "src/symbols/sections.h"

#include <libdeflate.h>

#include "src/symbols/files.h"

enum { DEFLATE_MOST_GROWTH = 1032 };

/* Where variables are, what macros say, and indexes that nothing here consults. */
static bool is_idle(struct str name)
{
    return str_starts(name, STR("loc")) || str_starts(name, STR("mac")) ||
           str_starts(name, STR("pub")) || str_is(name, "aranges");
}

/* Puts the unpacked bytes in the section's place. If that fails, libdw has its own try. */
static void unpack(struct debug_sections *sections, Elf *elf, Elf_Scn *section, GElf_Shdr header)
{
    GElf_Chdr packing;
    Elf_Data *data = elf_getdata(section, NULL);
    size_t start = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
    if (!data || !gelf_getchdr(section, &packing) || packing.ch_type != ELFCOMPRESS_ZLIB ||
        packing.ch_size / DEFLATE_MOST_GROWTH >= data->d_size)
        return;
    size_t size = (size_t)packing.ch_size;
    char *bytes = xmalloc(size, 1);
    VEC_PUSH(sections->unpacked, bytes);
    struct libdeflate_decompressor *unpacker = mem_check(libdeflate_alloc_decompressor());
    header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    if (libdeflate_zlib_decompress(unpacker, (char *)data->d_buf + start, data->d_size - start,
                                   bytes, size, NULL) == LIBDEFLATE_SUCCESS &&
        gelf_update_shdr(section, &header)) {
        data->d_buf = bytes;
        data->d_size = size;
        data->d_type = ELF_T_BYTE;
    }
    libdeflate_free_decompressor(unpacker);
}

/* libdw's type for it has this attribute, which is not the same as _Noreturn. */
__attribute__((noreturn)) static void exhausted(void)
{
    mem_exhausted();
}

struct debug_sections debug_sections_open(Elf *elf)
{
    struct debug_sections sections = {0};
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_COMPRESSED))
            continue;
        struct str name = str_of(section_name(elf, &header));
        if (!str_skip(&name, STR(".debug_")))
            continue;
        if (is_idle(name)) {
            header.sh_type = SHT_NOBITS;
            gelf_update_shdr(section, &header);
        } else {
            unpack(&sections, elf, section, header);
        }
    }
    sections.dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    if (sections.dwarf)
        dwarf_new_oom_handler(sections.dwarf, exhausted);
    else
        debug_sections_close(&sections);
    return sections;
}

void debug_sections_close(struct debug_sections *sections)
{
    dwarf_end(sections->dwarf);
    for (size_t i = 0; i < sections->unpacked.count; i++)
        free(sections->unpacked.at[i]);
    free(sections->unpacked.at);
    *sections = (struct debug_sections){0};
}
