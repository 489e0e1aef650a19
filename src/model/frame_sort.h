/* frame_sort.h - sorts what stands for frames, by its figures and then by name. */
#pragma once

#include "src/base/sort.h"
#include "src/model/frame.h"

struct frame_ordering {
    int (*compare)(const void *a, const void *b, void *context);
    /* The key of each figure that `compare` looks at, as in sort.h. */
    uint64_t (*key)(const void *item, size_t figure, void *context);
    void *context;
    size_t figures;
    /* NULL if the figures' keys may tie where `compare` does not. */
    const struct frame_table *frames;
    size_t frame_at; /* the offset of the frame's id in an item */
};

void frames_sort(void *items, size_t count, size_t size, struct frame_ordering ordering);
/* Sorts a table that has no copies yet, so that later sorts need not look at these names. */
void frames_rank(struct frame_table *frames);
