/* heap.h - hands out items heaviest first. Of equal ones, that with the lower key comes first. */
#pragma once

#include "src/base/mem.h"

struct heap_item {
    int64_t weight;
    uint64_t key;
};

/* All zeros is an empty one; free(heap.at) releases it. */
struct heap {
    struct heap_item *at;
    size_t count, capacity;
};

void heap_push(struct heap *heap, struct heap_item item);
/* The heap must not be empty. */
struct heap_item heap_pop(struct heap *heap);
