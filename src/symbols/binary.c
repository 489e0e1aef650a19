#include "src/symbols/binary.h"

#include "src/symbols/sections.h"
#include "src/symbols/table.h"

struct binary {
    struct elf_file program, debug;
    VEC(GElf_Phdr) segments;
    struct symbol_table symbols;
    struct debug_sections sections;
    struct inlines *inlines; /* or NULL */
    Dwarf_CFI *frames;       /* .eh_frame, or NULL */
};

static void read_segments(struct binary *binary)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(binary->program.elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            VEC_PUSH(binary->segments, segment);
}

struct binary *binary_open(const struct wanted_file *wanted, bool *differs)
{
    struct elf_file program = elf_file_find(wanted, differs);
    if (!program.elf)
        return NULL;
    struct binary *binary = xcalloc(1, sizeof *binary);
    binary->program = program;
    binary->debug = elf_file_find_debug(wanted, program.elf);
    read_segments(binary);
    symbol_table_read(&binary->symbols, program.elf, binary->debug.elf);
    binary->frames = dwarf_getcfi_elf(program.elf);
    binary->sections = debug_sections_open(binary->debug.elf);
    if (!binary->sections.dwarf)
        binary->sections = debug_sections_open(program.elf);
    if (binary->sections.dwarf)
        binary->inlines = inlines_new(binary->sections.dwarf);
    elf_file_detach(&binary->program);
    elf_file_detach(&binary->debug);
    return binary;
}

const struct stat *binary_status(const struct binary *binary)
{
    return &binary->program.status;
}

static bool address_of(const struct binary *binary, uint64_t offset, uint64_t *address)
{
    for (size_t i = 0; i < binary->segments.count; i++) {
        const GElf_Phdr *segment = &binary->segments.at[i];
        if (offset - segment->p_offset < segment->p_filesz) {
            *address = offset - segment->p_offset + segment->p_vaddr;
            return true;
        }
    }
    return false;
}

void binary_places(struct binary *binary, uint64_t offset, bool with_lines,
                   struct code_places *places)
{
    uint64_t address;
    if (!address_of(binary, offset, &address))
        return;
    if (binary->inlines)
        inlines_at(binary->inlines, address, with_lines, places);
    /* The symbol comes first, so that a function has one name with debug information or without. */
    char *symbol = symbol_table_name(&binary->symbols, address);
    if (symbol) {
        VEC_EXTEND(*places, 1);
        free(VEC_LAST(*places).function);
        VEC_LAST(*places).function = symbol;
    } else if (places->count && !VEC_LAST(*places).function) {
        code_places_clear(places);
    }
}

struct unwind_rule *binary_unwind_rule(struct binary *binary, uint64_t offset)
{
    uint64_t address;
    if (!address_of(binary, offset, &address))
        return NULL;
    struct unwind_rule *rule = unwind_rule_at(binary->frames, address);
    return rule || !binary->sections.dwarf
               ? rule
               : unwind_rule_at(dwarf_getcfi(binary->sections.dwarf), address);
}

void binary_close(struct binary *binary)
{
    if (!binary)
        return;
    inlines_free(binary->inlines);
    debug_sections_close(&binary->sections);
    if (binary->frames)
        dwarf_cfi_end(binary->frames);
    symbol_table_free(&binary->symbols);
    elf_file_close(&binary->debug);
    elf_file_close(&binary->program);
    free(binary->segments.at);
    free(binary);
}
