/* tree.h - one metric of a profile, as the user chose to see it. All analysis reads this. */
#pragma once

#include "src/model/profile.h"

struct tree {
    struct profile *profile; /* outlives the tree; grouping adds frames to it */
    const struct metric *metric;
    struct nodes nodes;
    struct costs costs;
    struct costs baseline; /* in a comparison, the other side's; otherwise all NULL */
    bool borrowed;         /* the nodes and costs are the profile's own */

    bool one_level;        /* one node per function */
    bool lacks_total;      /* and only self is known */
    bool graph_holds;      /* the metric's call graph describes it exactly, unlike its nodes */
    bool graph_calls_hold; /* its counts of calls do, as transforms have removed no call */
    bool stacks_dropped;   /* so a function's total no longer covers whole calls */
    const bool *threads;   /* by frame, those that --thread chose; NULL for all */
};

enum tree_form {
    TREE_MERGED = 0,
    TREE_BY_THREAD = 1,
    /* Spares a copy: threads and empty nodes may stay, and siblings may be in any order. */
    TREE_ANY_SHAPE = 2,
    /* A call graph is not unfolded. */
    TREE_FUNCTIONS_ONLY = 4 | TREE_ANY_SHAPE,
    /* A call graph is unfolded so that each function's self stays exact. */
    TREE_EXACT_SELF = 8,
    /* For a selection: in the end, each function becomes a different one on each thread. */
    TREE_SPLIT_BY_THREAD = 16 | TREE_BY_THREAD,
};

/* `threads` is NULL, or comes from threads_matching and outlives the tree. */
struct tree *tree_of(struct profile *profile, uint32_t metric, const bool *threads, unsigned form);
void tree_free(struct tree *tree);

static inline int64_t tree_total(const struct tree *tree)
{
    return tree->costs.total[ROOT];
}

static inline const struct frame *tree_frame(const struct tree *tree, uint32_t frame)
{
    return &tree->profile->frames.at[frame];
}

static inline bool tree_is_thread(const struct tree *tree, uint32_t node)
{
    return tree->profile->frames.is_thread.at[tree->nodes.frame[node]];
}

static inline size_t tree_frame_count(const struct tree *tree)
{
    return tree->profile->frames.count;
}

/* It was drawn from a call graph and then transformed, so its figures come from that estimate. */
static inline bool tree_is_redrawn(const struct tree *tree)
{
    return tree->metric->fidelity == FIDELITY_ESTIMATED && !tree->graph_holds && !tree->one_level;
}

bool tree_has_calls(const struct tree *tree);
/* Whether any of these nodes is a thread. */
bool nodes_have_threads(const struct nodes *nodes, const struct frame_table *frames);
