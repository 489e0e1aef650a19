/* inlines.h - what DWARF says of an address: the functions inlined there, and their lines. */
#pragma once

#include <elfutils/libdw.h>

#include "src/symbols/ranges.h"

/* A function, and the line that it is running. */
struct code_place {
    char *function; /* NULL if it has no name */
    char *file;     /* or NULL */
    int64_t line;   /* or 0 */
};

/* Innermost first. The last is the function that the others were inlined into. */
struct code_places {
    struct code_place *at;
    size_t count, capacity;
};

/* Frees the texts, and leaves the list empty and ready for use. */
void code_places_clear(struct code_places *places);

struct inlines;

/* Reads a compilation unit only when it is asked about. `dwarf` must outlive it. */
struct inlines *inlines_new(Dwarf *dwarf);
/* Adds to an empty list; nothing if no unit holds the address. */
void inlines_at(struct inlines *inlines, uint64_t address, bool with_lines,
                struct code_places *places);
void inlines_free(struct inlines *inlines);
