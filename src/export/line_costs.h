/* line_costs.h - each function's self and calls, by the line that has them. */
#pragma once

#include "src/export/export.h"

struct line_entry {
    uint32_t function;
    uint32_t callee;         /* ROOT_FRAME for self cost */
    const struct site *site; /* NULL for what has no line */
    int64_t cost, calls;     /* `calls` is 0 if the profile has no count */
};

struct line_costs {
    VEC(struct line_entry) list; /* by function, callee and place */
    const char **homes;          /* as places_homes gives them */
};

/*
 * A line's entries add up to its total, and those of two functions to at least the cost of the
 * calls between them. They must be freed even after an error.
 */
struct line_costs line_costs_of(struct export_job *job);
void line_costs_free(struct line_costs *costs);
