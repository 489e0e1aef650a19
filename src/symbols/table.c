#include "src/symbols/table.h"

#include "src/symbols/demangler.h"

char *symbol_demangled(const char *name)
{
    char *plain = demangle_short(name);
    return plain ? plain : xstrdup(name);
}

static void add(struct symbol_table *table, uint64_t start, uint64_t end, struct elf_symbol symbol)
{
    ranges_add(&table->ranges, start, end, (uint32_t)table->symbols.count);
    VEC_PUSH(table->symbols, symbol);
}

/* Assembly has labels with no type. Those of Arm that start with $ only mark code and data. */
static bool may_be_code(const GElf_Sym *symbol, const char *name)
{
    int type = GELF_ST_TYPE(symbol->st_info), visibility = GELF_ST_VISIBILITY(symbol->st_other);
    bool label = type == STT_NOTYPE && visibility != STV_HIDDEN && visibility != STV_INTERNAL &&
                 *name != '$';
    return *name && (label || type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT);
}

static void add_section(struct symbol_table *table, Elf *elf, Elf_Scn *section, size_t names)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Ehdr file;
    bool thumb = gelf_getehdr(elf, &file) && file.e_machine == EM_ARM;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        GElf_Shdr home;
        if (!gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &home) ||
            !(home.sh_flags & SHF_EXECINSTR))
            continue;
        const char *name = elf_strptr(elf, names, symbol.st_name);
        uint64_t start = symbol.st_value & ~(uint64_t)thumb;
        if (name && may_be_code(&symbol, name))
            add(table, start, symbol.st_size ? start + symbol.st_size : home.sh_addr + home.sh_size,
                (struct elf_symbol){name, GELF_ST_BIND(symbol.st_info), symbol.st_size > 0, false});
    }
}

/* False if the file has no table of that type. */
static bool add_symbols(struct symbol_table *table, Elf *elf, GElf_Word type)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
        if (gelf_getshdr(section, &header) && header.sh_type == type) {
            add_section(table, elf, section, header.sh_link);
            return true;
        }
    }
    return false;
}

/* Of names for one address: a strong one, a public one, the fewest underscores, the longest. */
static int compare_aliases(const struct elf_symbol *a, const struct elf_symbol *b)
{
    char *a_name = symbol_demangled(a->name), *b_name = symbol_demangled(b->name);
    const int order[] = {
        COMPARE(a->sized, b->sized), COMPARE(a->binding != STB_WEAK, b->binding != STB_WEAK),
        COMPARE(a->binding == STB_GLOBAL, b->binding == STB_GLOBAL),
        COMPARE(strspn(b_name, "_"), strspn(a_name, "_")), COMPARE(strlen(a_name), strlen(b_name))};
    free(a_name);
    free(b_name);
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (order[i])
            return order[i];
    return 0;
}

static const struct elf_symbol *symbol_at(const struct symbol_table *table, uint64_t address)
{
    const struct address_range *last = ranges_find(&table->ranges, address);
    const struct elf_symbol *best = NULL;
    for (size_t i = last ? (size_t)(last - table->ranges.at) + 1 : 0; i-- > 0;) {
        const struct address_range *range = &table->ranges.at[i];
        const struct elf_symbol *symbol = &table->symbols.at[range->id];
        if (range->start != last->start)
            break;
        if (range->end > address && (!best || compare_aliases(symbol, best) >= 0))
            best = symbol;
    }
    return best;
}

/* The functions that stubs lead to, by the address of the slot that the loader fills. */
struct imports {
    struct id_map slots;
    VEC(const char *) names;
};

static void read_imports(struct imports *imports, const struct symbol_table *table, Elf *elf,
                         Elf_Scn *section, size_t link)
{
    Elf_Scn *dynamic = elf_getscn(elf, link);
    Elf_Data *data = elf_getdata(section, NULL), *symbols = elf_getdata(dynamic, NULL);
    GElf_Shdr header;
    GElf_Rela relocation;
    if (!gelf_getshdr(dynamic, &header))
        return;
    for (int i = 0; gelf_getrela(data, i, &relocation); i++) {
        GElf_Sym symbol;
        uint64_t type = GELF_R_TYPE(relocation.r_info);
        const char *name = NULL;
        if (type == R_X86_64_IRELATIVE) { /* a function of its own, chosen for the processor */
            const struct elf_symbol *chooser = symbol_at(table, (uint64_t)relocation.r_addend);
            name = chooser ? chooser->name : NULL;
        } else if ((type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT) &&
                   gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol)) {
            name = elf_strptr(elf, header.sh_link, symbol.st_name);
        }
        if (name) {
            *id_map_at(&imports->slots, relocation.r_offset) = (uint32_t)imports->names.count;
            VEC_PUSH(imports->names, name);
        }
    }
}

/* A stub has no symbol. It is known by the slot that its `jmp *SLOT(%rip)` goes through. */
static void add_stubs_of(struct symbol_table *table, const struct imports *imports,
                         const GElf_Shdr *header, const Elf_Data *code)
{
    enum { JUMP_SIZE = 6 };
    size_t size = header->sh_entsize == 8 ? 8 : 16;
    for (size_t at = 0; code && code->d_buf && at + size <= code->d_size; at += size) {
        const char *stub = (const char *)code->d_buf + at;
        const char *jump = memmem(stub, size - sizeof(int32_t), "\xff\x25", 2);
        if (!jump)
            continue;
        int32_t distance;
        memcpy(&distance, jump + 2, sizeof distance);
        uint64_t start = header->sh_addr + at, next = start + (uint64_t)(jump - stub) + JUMP_SIZE;
        uint32_t id = id_map_get(&imports->slots, next + (uint64_t)(int64_t)distance);
        if (id < imports->names.count)
            add(table, start, start + size,
                (struct elf_symbol){imports->names.at[id], STB_GLOBAL, true, true});
    }
}

static void add_stubs(struct symbol_table *table, Elf *elf)
{
    GElf_Ehdr file;
    GElf_Shdr header;
    if (!gelf_getehdr(elf, &file) || file.e_machine != EM_X86_64)
        return;
    struct imports imports = {0};
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA)
            read_imports(&imports, table, elf, section, header.sh_link);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && strncmp(section_name(elf, &header), ".plt", 4) == 0)
            add_stubs_of(table, &imports, &header, elf_getdata(section, NULL));
    id_map_free(&imports.slots);
    free(imports.names.at);
}

static bool lacks_size(const void *table, uint32_t id)
{
    return !((const struct symbol_table *)table)->symbols.at[id].sized;
}

void symbol_table_read(struct symbol_table *table, Elf *program, Elf *debug)
{
    if (!add_symbols(table, debug, SHT_SYMTAB))
        add_symbols(table, program, SHT_SYMTAB);
    add_symbols(table, program, SHT_DYNSYM);
    ranges_end_at_next(&table->ranges, lacks_size, table);
    ranges_finish(&table->ranges);
    add_stubs(table, program);
    ranges_finish(&table->ranges);
}

char *symbol_table_name(const struct symbol_table *table, uint64_t address)
{
    const struct elf_symbol *symbol = symbol_at(table, address);
    char *name = symbol ? symbol_demangled(symbol->name) : NULL;
    if (!symbol || !symbol->is_stub)
        return name;
    char *stub = xformat("%s@plt", name);
    free(name);
    return stub;
}

void symbol_table_free(struct symbol_table *table)
{
    free(table->ranges.at);
    free(table->symbols.at);
}
