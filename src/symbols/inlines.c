/*
 * libdw's own searches walk a unit for each address, and need .debug_aranges, which clang does not
 * write. So the units, and the functions of each, are indexed here once.
 */
#include "src/symbols/inlines.h"

#include <dwarf.h>

#include "src/symbols/table.h"

/* A function, or one inlined copy. */
struct scope {
    Dwarf_Die die;
    uint32_t host;  /* the scope that it was inlined into, or NO_ID */
    uint32_t outer; /* what it is declared in, among the unit's `outers`; or NO_ID */
};

struct code_unit {
    Dwarf_Die die;
    bool indexed;
    struct ranges ranges;
    VEC(struct scope) scopes, outers;
    struct id_map outer_of; /* by the address of a function's entry, if it has no linkage name */
};

struct inlines {
    struct ranges ranges;
    VEC(struct code_unit) units;
};

void code_places_clear(struct code_places *places)
{
    for (size_t i = 0; i < places->count; i++) {
        free(places->at[i].function);
        free(places->at[i].file);
    }
    places->count = 0;
}

/* False if it has no code. The linker leaves what it has discarded at address 0 or 1. */
static bool add_ranges(struct ranges *ranges, Dwarf_Die *die, size_t id)
{
    size_t before = ranges->count;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (start > 1)
            ranges_add(ranges, start, end, (uint32_t)id);
    return ranges->count > before;
}

struct inlines *inlines_new(Dwarf *dwarf)
{
    struct inlines *inlines = xcalloc(1, sizeof *inlines);
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
        if (die.addr && add_ranges(&inlines->ranges, &die, inlines->units.count))
            VEC_PUSH(inlines->units, (struct code_unit){.die = die});
    ranges_finish(&inlines->ranges);
    return inlines;
}

/* With -gsplit-dwarf the functions are in a .dwo file. */
static Dwarf_Die contents_of(Dwarf_Die die)
{
    uint8_t type;
    Dwarf_Die split;
    bool is_split = dwarf_cu_info(die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
                    type == DW_UT_skeleton && split.addr;
    return is_split ? split : die;
}

static bool may_hold_code(int tag)
{
    return tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
           tag == DW_TAG_lexical_block || tag == DW_TAG_namespace || tag == DW_TAG_module ||
           tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
           tag == DW_TAG_enumeration_type || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

static void index_unit(struct code_unit *unit)
{
    VEC(struct scope) pending = {0}; /* each the first of a row of siblings */
    Dwarf_Die top = contents_of(unit->die), child;
    if (dwarf_child(&top, &child) == 0)
        VEC_PUSH(pending, (struct scope){child, NO_ID, NO_ID});
    while (pending.count) {
        struct scope next = pending.at[--pending.count];
        do {
            int tag = dwarf_tag(&next.die);
            uint32_t host = tag == DW_TAG_subprogram ? NO_ID : next.host;
            if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
                add_ranges(&unit->ranges, &next.die, unit->scopes.count)) {
                VEC_PUSH(unit->scopes, (struct scope){next.die, host, NO_ID});
                host = (uint32_t)unit->scopes.count - 1;
            }
            if (tag == DW_TAG_subprogram && next.outer != NO_ID &&
                !dwarf_hasattr(&next.die, DW_AT_linkage_name))
                *id_map_at(&unit->outer_of, (uintptr_t)next.die.addr) = next.outer;
            if (may_hold_code(tag) && dwarf_child(&next.die, &child) == 0) {
                uint32_t outer = next.outer;
                if (tag != DW_TAG_lexical_block && tag != DW_TAG_inlined_subroutine &&
                    tag != DW_TAG_module) {
                    outer = (uint32_t)unit->outers.count;
                    VEC_PUSH(unit->outers, next);
                }
                VEC_PUSH(pending, (struct scope){child, host, outer});
            }
        } while (dwarf_siblingof(&next.die, &next.die) == 0);
    }
    free(pending.at);
    ranges_finish(&unit->ranges);
    unit->indexed = true;
}

/*
 * GCC gives no linkage name to a lambda, or to a template that is instantiated with one. Without
 * its scopes, every lambda would be one function, and std::sort would pass for the user's.
 */
static char *scoped_name(struct code_unit *unit, Dwarf_Die die)
{
    enum { MOST_STEPS = 16 };
    const char *plain = dwarf_diename(&die);
    if (!plain || !*plain)
        return NULL;
    Dwarf_Attribute attribute;
    for (int i = 0; i < MOST_STEPS && (dwarf_attr(&die, DW_AT_abstract_origin, &attribute) ||
                                       dwarf_attr(&die, DW_AT_specification, &attribute));
         i++)
        dwarf_formref_die(&attribute, &die);
    char *name = symbol_demangled(plain);
    uint32_t id = id_map_get(&unit->outer_of, (uintptr_t)die.addr);
    for (int i = 0; i < MOST_STEPS && id != NO_ID; i++, id = unit->outers.at[id].outer) {
        Dwarf_Die *outer = &unit->outers.at[id].die;
        const char *scope = dwarf_diename(outer);
        char *inner = name;
        name = xformat("%s::%s",
                       scope                                  ? scope
                       : dwarf_tag(outer) == DW_TAG_namespace ? "(anonymous namespace)"
                                                              : "{lambda}",
                       inner);
        free(inner);
    }
    return name;
}

static char *name_of(struct code_unit *unit, Dwarf_Die *die)
{
    static const unsigned keys[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        Dwarf_Attribute attribute;
        const char *name = dwarf_formstring(dwarf_attr_integrate(die, keys[i], &attribute));
        if (name && *name)
            return symbol_demangled(name);
    }
    return scoped_name(unit, *die);
}

static struct code_place place_in(struct code_unit *unit, const char *file, int64_t line)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(&unit->die, DW_AT_comp_dir, &attribute));
    if (!file)
        return (struct code_place){0};
    bool relative = *file != '/' && folder && *folder == '/';
    return (struct code_place){NULL, relative ? xformat("%s/%s", folder, file) : xstrdup(file),
                               line};
}

static struct code_place running_line(struct code_unit *unit, uint64_t address)
{
    Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
    int line;
    return row && dwarf_lineno(row, &line) == 0
               ? place_in(unit, dwarf_linesrc(row, NULL, NULL), line)
               : (struct code_place){0};
}

static struct code_place calling_line(struct code_unit *unit, Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(&unit->die, &files, NULL) != 0)
        return (struct code_place){0};
    return place_in(unit, dwarf_filesrc(files, file, NULL, NULL), (int64_t)line);
}

void inlines_at(struct inlines *inlines, uint64_t address, bool with_lines,
                struct code_places *places)
{
    const struct address_range *range = ranges_find(&inlines->ranges, address);
    if (!range)
        return;
    struct code_unit *unit = &inlines->units.at[range->id];
    if (!unit->indexed)
        index_unit(unit);
    VEC_PUSH(*places, with_lines ? running_line(unit, address) : (struct code_place){0});
    range = ranges_find(&unit->ranges, address);
    for (uint32_t id = range ? range->id : NO_ID; id != NO_ID; id = unit->scopes.at[id].host) {
        struct scope *scope = &unit->scopes.at[id];
        VEC_LAST(*places).function = name_of(unit, &scope->die);
        if (scope->host != NO_ID)
            VEC_PUSH(*places,
                     with_lines ? calling_line(unit, &scope->die) : (struct code_place){0});
    }
}

void inlines_free(struct inlines *inlines)
{
    if (!inlines)
        return;
    for (size_t i = 0; i < inlines->units.count; i++) {
        free(inlines->units.at[i].ranges.at);
        free(inlines->units.at[i].scopes.at);
        free(inlines->units.at[i].outers.at);
        id_map_free(&inlines->units.at[i].outer_of);
    }
    free(inlines->units.at);
    free(inlines->ranges.at);
    free(inlines);
}
