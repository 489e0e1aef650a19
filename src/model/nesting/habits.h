/*
 * habits.h - what the rest of the file says of a function: whom it calls, if anyone.
 *
 * Habits are counted from the beliefs of the previous search. An answer about a row leaves that
 * row's own share out, so that a guess cannot confirm itself.
 */
#pragma once

#include "src/model/nesting/names.h"
#include "src/model/nesting/search.h"

struct nesting_habits {
    const struct nesting_constraints *constraints;
    const struct nesting_names *names;
    struct belief *beliefs;
    struct id_map pair_ids;
    VEC(double) pair_counts;
    double *callers; /* by name part: how many of its rows, or else functions, have children */
};

/* Keeps a copy of the beliefs. */
struct nesting_habits nesting_habits_count(const struct nesting_constraints *constraints,
                                           const struct nesting_names *names,
                                           const struct belief *beliefs);
void nesting_habits_free(struct nesting_habits *habits);

/* How many other rows of this row's function, or class, stand under one like `parent`. */
double nesting_habits_pairs(const struct nesting_habits *habits, enum name_part part,
                            uint32_t parent, uint32_t row);
/* The log odds of having children, among the others that share this part of the row's name. */
double nesting_habits_caller_odds(const struct nesting_habits *habits, enum name_part part,
                                  uint32_t row);
