/* picture.h - the boxes of a flame graph, and the tree that their places show. */
#pragma once

#include "src/model/printed.h"

struct flame_box {
    int64_t y, left, right; /* in any one measure */
    int64_t blur;           /* how far an edge may be from its true place */
    uint32_t frame;         /* ROOT_FRAME for the box of the whole */
    struct printed_value value;
    int64_t calls; /* or UNKNOWN */
    bool collapsed;
    uint64_t line;

    uint32_t parent, first_child, next_sibling;
    int64_t room; /* its total, less its children's */
};

typedef VEC(struct flame_box) flame_boxes;

/*
 * Sorts the boxes, the whole first, and links each to the one that it stands on. A box that stands
 * on none is left unlinked, with a warning. False if no box is the whole.
 */
bool picture_link(flame_boxes *boxes, struct builder *builder);
