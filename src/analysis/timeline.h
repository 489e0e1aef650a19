/* timeline.h - cost over time, in columns of a round width. It takes a tree that follows pieces. */
#pragma once

#include "src/analysis/tree.h"

struct timeline {
    const struct tree *tree;
    struct window covered; /* the recording, or the part of it that is chosen */
    int64_t start, step;   /* of the first column, which may begin before that */
    uint32_t count;
    uint16_t column_of[MAX_BINS]; /* by bin of the profile */
    int64_t *totals;              /* by column */
    int64_t early;                /* the part of the first that came before the recording began */
};

/* The metric must be timed. There is at least one column, and at most `most`. */
struct timeline *timeline_new(const struct tree *tree, size_t most);
void timeline_free(struct timeline *timeline);
/* The time of columns first..end - 1, within what is covered. */
struct window timeline_window(const struct timeline *timeline, uint32_t first, uint32_t end);

/* By column, the function with the most self cost in it, or ROOT_FRAME. The caller frees it. */
uint32_t *timeline_leaders(const struct timeline *timeline);

/* Each returns rows of `count` values, one after the other. The caller frees them. */

#define MOST_FUNCTION_ROWS 32

/* A row for each of these functions, with its callees. */
int64_t *timeline_of_functions(const struct timeline *timeline, const uint32_t *frames,
                               size_t rows);
/* `row_of` is by node of the tree, or else by set of labels; NO_ID is in no row. */
int64_t *timeline_by_node(const struct timeline *timeline, const uint32_t *row_of, size_t rows);
int64_t *timeline_by_set(const struct timeline *timeline, const uint32_t *row_of, size_t rows);
