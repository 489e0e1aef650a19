/* sort.h - sorting that stays quick for millions of items, whose comparison misses the cache. */
#pragma once

#include "src/base/mem.h"

struct ordering {
    int (*compare)(const void *a, const void *b, void *context);
    /*
     * Gives an item's keys, from level 0; then false, and keys of 0. Of two items, the one with
     * the lower key at the first level where they differ must compare as the lower.
     */
    bool (*key)(const void *item, size_t level, void *context, uint64_t *key);
    void *context;
};

/* As qsort_r with `compare`. */
void sort_by_keys(void *items, size_t count, size_t size, struct ordering ordering);

static inline uint64_t key_for_largest_first(int64_t value)
{
    return (uint64_t)INT64_MAX - (uint64_t)value;
}

/* The keys of the order of strcmp. */
bool key_of_text(const char *text, size_t level, uint64_t *key);
