/* inverted.h - reads a tree whose outermost rows are the leaves, and turns its paths round. */
#pragma once

#include "src/model/builder.h"

struct inverted_row {
    uint32_t frame;
    int64_t rest; /* its total, less that of the callers so far */
};

/* Set `builder` and `metric`; the rest starts as zeros. */
struct inverted_tree {
    struct builder *builder;
    uint32_t metric;
    VEC(struct inverted_row) open;
    uint64_t rows, steps;
};

/* Rows come depth first. The one at depth 0 is the whole, and its frame is not used. */
void inverted_add(struct inverted_tree *tree, size_t depth, uint32_t frame, int64_t total);
/* Ends the open rows, and frees the tree. */
void inverted_end(struct inverted_tree *tree);
