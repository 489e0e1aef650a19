/* calls.h - the functions and calls of a callgrind file, and the figures that follow from them. */
#pragma once

#include "parsers/callgrind/header.h"
#include "parsers/callgrind/spots.h"

/* A function as the file names it: "fib" and "fib'2" are two. The ids are of `texts`. */
struct callgrind_function {
    uint32_t object, file, name;
    bool has_block; /* some fn= line names it */
};

/* One event's values. Each array may be shorter than what it is indexed by. */
struct callgrind_costs {
    VEC(int64_t) self;      /* by function */
    VEC(int64_t) inclusive; /* by arc */
    VEC(int64_t) at_spot;   /* the parts of both that have a line */
};

struct callgrind_calls {
    struct interner texts; /* the first is empty */
    VEC(struct callgrind_function) functions;
    VEC(struct edge) arcs;             /* between functions; `total` is unused */
    VEC(struct callgrind_costs) costs; /* by metric */
    struct callgrind_spots spots;      /* empty unless lines are wanted */
    enum callgrind_writer writer;
};

/* Adds a row for each function and an edge for each pair, with their lines, in every metric. */
void callgrind_build(const struct callgrind_calls *calls, struct builder *builder);
void callgrind_free(struct callgrind_calls *calls);
