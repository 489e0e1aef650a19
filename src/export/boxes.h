/* boxes.h - a tree laid out as a still flame graph, of bounded size whatever the tree's. */
#pragma once

#include "src/analysis/tree.h"

struct box {
    uint32_t node;
    uint32_t folded; /* if it stands for a run of frames that starts at `node`, how many */
    uint32_t row;
    double left, width; /* as fractions of the whole */
};

struct boxes {
    VEC(struct box) list; /* parents first; free(list.at) releases it */
    uint32_t rows;
    int64_t too_narrow, too_deep, folded; /* nodes that have no box of their own */
};

/* A node under `narrowest` of the whole is left out. In a very deep tree, long runs are folded. */
struct boxes boxes_of(const struct tree *tree, double narrowest);
