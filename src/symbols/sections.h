/*
 * sections.h - opens a file's DWARF quickly. libdw unpacks every section that it knows with zlib,
 * which for libc's debug file takes longer than all the rest of a small recording.
 */
#pragma once

#include <elfutils/libdw.h>

#include "src/base/mem.h"

/* All zeros is none. */
struct debug_sections {
    Dwarf *dwarf; /* NULL if the file has none */
    VEC(char *) unpacked;
};

/* `elf` may be NULL. Its debug sections are not to be read in any other way afterwards. */
struct debug_sections debug_sections_open(Elf *elf);
void debug_sections_close(struct debug_sections *sections);
