/*
 * definitions.h - functions of files that say where each is defined, as JavaScript profiles do.
 *
 * A frame's `file` has the place, as in "app.js:12:5", only where the name does not tell functions
 * apart: it is anonymous, or defined twice in that file. Other functions keep their identity when
 * an edit moves them, so that two runs can be compared.
 */
#pragma once

#include "src/model/builder.h"

struct definition {
    struct str name, module, file;
    int64_t line, column; /* counted from 1; 0 or less if unknown */
};

struct defined_name {
    size_t name_length, module_length; /* the parts of its key; the file is the rest */
    uint32_t places;
};

struct defined_place {
    int64_t name, line, column;
};

/* All zeros is an empty one. */
struct definitions {
    struct interner name_keys, place_keys;
    VEC(struct defined_name) names;
    VEC(struct defined_place) places;
    struct strbuf scratch;
};

/*
 * Takes ":line" or ":line:column" off the end of the file into the other two. False if it has none.
 */
bool definition_split_place(struct definition *definition);

/* Copies the definition and returns its number, which is the same for equal ones. */
uint32_t definitions_add(struct definitions *all, struct definition definition);
/* The frame of a definition. Add them all before asking. */
uint32_t definitions_frame(struct definitions *all, struct builder *builder, uint32_t number);
void definitions_free(struct definitions *all);
