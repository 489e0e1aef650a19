/* callers.h - who calls whom, and at what cost. A pair counts once in a stack that repeats it. */
#pragma once

#include "src/analysis/functions.h"

struct link {
    struct edge edge;    /* calls may be UNKNOWN */
    unsigned flags;      /* NODE_GUESSED, NODE_ESTIMATED */
    uint32_t covered_to; /* the last node that its total includes */
};

/* free(list.at) releases it. */
typedef VEC(struct link) link_list;

/* The links into and out of the frames marked in `wanted` (NULL for all), in no order. */
link_list links_of(const struct tree *tree, const bool *wanted);

enum link_side { LINK_CALLERS, LINK_CALLEES, LINK_SIDES };

/* The links of links_of, in order of their callee and of their caller. */
struct neighbours {
    link_list sides[LINK_SIDES];
};

struct neighbours neighbours_of(const struct tree *tree, const bool *wanted);
struct neighbours neighbours_of_one(const struct tree *tree, uint32_t frame);
void neighbours_free(struct neighbours *neighbours);
/* Those that lead to or from one function, heaviest first. They remain a part of `neighbours`. */
link_list links_beside(const struct neighbours *neighbours, uint32_t frame, enum link_side side);

/* The caller or callee, with the cost of the calls between the two and no self. */
static inline struct function link_as_function(const struct link *link, enum link_side side)
{
    return (struct function){.frame = side == LINK_CALLERS ? link->edge.caller : link->edge.callee,
                             .flags = link->flags,
                             .cost = {UNKNOWN, link->edge.total, link->edge.calls}};
}
