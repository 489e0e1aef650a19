/*
 * mappings.h - what is where in the memory of each process. The spaces are trees that share their
 * nodes, so that a fork copies nothing, and the order of the mappings does not matter to the time.
 */
#pragma once

#include "src/base/hash.h"

struct mapping {
    uint64_t start, end;
    uint64_t bias; /* an address less this is the place in the module */
    uint32_t module;
};

/* All zeros is an empty one. */
struct address_space {
    uint32_t root;
    uint32_t first_own; /* the nodes before this one may be in other spaces too */
};

/* The nodes of all spaces. All zeros is an empty store; free(store.at) releases it. */
struct mappings {
    struct mapping_node *at;
    size_t count, capacity;
};

/* It replaces whatever it overlaps. */
void mappings_add(struct mappings *store, struct address_space *space, struct mapping mapping);
/* Or NULL. Valid until the next is added. */
const struct mapping *mappings_find(const struct mappings *store, struct address_space space,
                                    uint64_t address);
struct address_space mappings_fork(const struct mappings *store, struct address_space *parent);
