/* labels.h - cost by the values of labels. These take a tree that follows pieces. */
#pragma once

#include "src/analysis/tree.h"

struct label_cost {
    const char *key;
    const char *value; /* NULL for the cost that has none for this key */
    int64_t total;
};

/* By key, and then heaviest first. free(list.at) releases it. */
typedef VEC(struct label_cost) label_list;

/*
 * The rows of each key add up to the whole. `within` marks the frames whose stacks count, and is
 * NULL for all. A key that none of the cost has is left out.
 */
label_list labels_of(const struct tree *tree, const bool *within);
/* A tree in which the self that has a value for the key goes to a leaf, "[key=value]". */
struct tree *labels_as_leaves(const struct tree *tree, const char *key);
/* The frame of such a leaf. */
uint32_t labels_marker(const struct tree *tree, uint32_t label);
