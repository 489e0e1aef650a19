/* lines.h - cost by source line. A line's total counts once each stack that passes through it. */
#pragma once

#include "src/analysis/functions.h"

struct line_cost {
    uint32_t function;   /* a frame */
    uint32_t thread;     /* a frame, or ROOT_FRAME unless the tree is split by thread */
    const char *file;    /* may be "" */
    uint32_t line;       /* 0 for the function's cost that has none */
    bool estimated;      /* its total is capped, as the calls from it recur */
    int64_t self, total; /* `total` may be UNKNOWN */
};

/* By function, thread, file and line. free(list.at) releases it. */
typedef VEC(struct line_cost) line_list;

/* Takes a tree made by line. `chosen` marks frames, and is NULL for all. */
line_list lines_of(const struct tree *tree, const bool *chosen);
/* Largest total first, and ties by self and then by name and place. */
void lines_sort_by_cost(line_list *lines, const struct tree *tree);
/* Above 0 if `a` is the hotter: one that is a line, then by total, then by self. */
static inline int line_compare_heat(const struct line_cost *a, const struct line_cost *b)
{
    int sign = COMPARE(!b->line, !a->line);
    sign = sign ? sign : COMPARE(a->total, b->total);
    return sign ? sign : COMPARE(a->self, b->self);
}

/* What is called from one line: each function with its total from there, heaviest first. */
function_list line_callees(const struct tree *tree, const struct line_cost *line);
/* Whether any of the metric's cost has a line. */
bool metric_has_lines(const struct profile *profile, const struct metric *metric);
