/* table.h - the names of functions by address, from ELF symbol tables. */
#pragma once

#include "src/symbols/files.h"
#include "src/symbols/ranges.h"

struct elf_symbol {
    const char *name;
    unsigned char binding;
    bool sized, is_stub;
};

/* All zeros is an empty table. It points into the files that were added. */
struct symbol_table {
    struct ranges ranges;
    VEC(struct elf_symbol) symbols;
};

/* `debug` may be NULL. */
void symbol_table_read(struct symbol_table *table, Elf *program, Elf *debug);
/* A demangled name that the caller frees, or NULL. */
char *symbol_table_name(const struct symbol_table *table, uint64_t address);
void symbol_table_free(struct symbol_table *table);

/* A copy, which is demangled if it can be. */
char *symbol_demangled(const char *name);
