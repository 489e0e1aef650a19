/* names.h - takes names apart, so that rows can be compared. No name is known to it. */
#pragma once

#include "src/model/nesting/constraints.h"

/* Of org.shop.Cart$Line.addItem: all of it, org.shop.Cart, org.shop, org, and addItem. */
enum name_part { PART_FUNCTION, PART_CLASS, PART_PACKAGE, PART_VENDOR, PART_METHOD, NAME_PARTS };

struct name {
    uint32_t parts[NAME_PARTS];         /* ids, distinct across kinds; NO_ID for what it lacks */
    uint64_t class_words, method_words; /* a bit for each word, by its hash */
};

struct name_part_use {
    uint32_t rows, functions;
    double rarity; /* log of the number of functions for each one that has the part */
};

struct nesting_names {
    struct name *of_frame;
    VEC(struct name_part_use) uses; /* by the part's id */
};

struct nesting_names nesting_names_split(const struct nesting_constraints *constraints,
                                         const struct frame_table *frames);
void nesting_names_free(struct nesting_names *names);
