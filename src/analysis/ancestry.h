/* ancestry.h - questions about the stack above a node, answered without walking it. */
#pragma once

#include "src/model/profile.h"

/* One for each node. Made in linear time; released with free(). */
struct ancestry {
    uint64_t hash;  /* of the frames from the root to here */
    uint64_t power; /* not about the node: the hash's base, raised to the node's number */
    uint32_t depth, jump;
};

struct ancestry *ancestry_new(const struct nodes *nodes);
/* The node that many steps up. */
uint32_t ancestry_above(const struct ancestry *all, const struct nodes *nodes, uint32_t node,
                        uint32_t steps);
/* How many frames two stacks have in common at their inner ends. */
uint32_t ancestry_shared(const struct ancestry *all, const struct nodes *nodes, uint32_t a,
                         uint32_t b);
