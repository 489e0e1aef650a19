/* tree.h - one metric of a profile, as the user chose to see it. All analysis reads this. */
#pragma once

#include "src/analysis/filter.h"
#include "src/analysis/study.h"

/* What a tree is. */
enum shape {
    SHAPE_TREE,
    SHAPE_FLAT,      /* one node per function */
    SHAPE_FLAT_SELF, /* and only self is known */
    SHAPE_GRAPH,     /* one node per function, and the metric's edges between them */
    /* The rest are estimates, drawn from a call graph. */
    SHAPE_UNFOLDED,           /* the graph still describes it exactly, unlike its nodes */
    SHAPE_REDRAWN_SAME_CALLS, /* only the graph's counts do: transforms have removed no call */
    SHAPE_REDRAWN,
};

struct tree {
    struct study *study;
    const struct profile *profile; /* the study's */
    const struct metric *metric;
    struct nodes nodes; /* these three may be the profile's own */
    struct costs costs;
    struct costs baseline; /* in a comparison, the other side's; otherwise all NULL */
    enum shape shape;
    bool spreads_hold; /* the calls that are left still last as long as they were recorded to */
    struct filter filter;
    /* By node of the profile, the one here that has its self, or NO_ID. NULL unless asked for. */
    uint32_t *node_of;
    bool of_trails; /* it is made from the profile's trails, and node_of is by those */
};

/* What a tree is asked to be. All zeros merges its threads and unfolds a call graph. */
struct tree_form {
    enum thread_form {
        THREADS_MERGED,
        THREADS_APART,
        THREADS_SPLIT, /* apart, and a selection ends by giving each its own copy of a function */
    } threads;
    enum graph_form {
        GRAPH_UNFOLDED,
        GRAPH_UNFOLDED_EXACT_SELF, /* so that each function's self stays exact */
        GRAPH_KEPT,                /* unless a transform needs a tree */
    } graph;
    /* Spares a copy: threads and empty nodes may stay, and siblings may be in any order. */
    bool any_order;
    /* Each line of a function is a function of its own: a copy that has a `site`. */
    bool by_line;
    /* It has node_of, so the pieces can be laid on it. */
    bool follows_pieces;
};

#define TREE_MERGED ((struct tree_form){0})
#define TREE_BY_THREAD ((struct tree_form){.threads = THREADS_APART})
#define TREE_ANY_ORDER ((struct tree_form){.any_order = true})
#define TREE_BY_LINE ((struct tree_form){.graph = GRAPH_KEPT, .any_order = true, .by_line = true})
#define TREE_WITH_PIECES                                                                           \
    ((struct tree_form){.graph = GRAPH_KEPT, .any_order = true, .follows_pieces = true})
#define TREE_OF_FUNCTIONS ((struct tree_form){.graph = GRAPH_KEPT, .any_order = true})

/* `filter` may be NULL. */
struct tree *tree_of(struct study *study, uint32_t metric, const struct filter *filter,
                     struct tree_form form);
void tree_free(struct tree *tree);

static inline int64_t tree_total(const struct tree *tree)
{
    return tree->costs.total[ROOT];
}

static inline const struct frame *tree_frame(const struct tree *tree, uint32_t frame)
{
    return &tree->study->frames.at[frame];
}

static inline bool tree_is_thread(const struct tree *tree, uint32_t node)
{
    return tree->study->frames.is_thread.at[tree->nodes.frame[node]];
}

static inline size_t tree_frame_count(const struct tree *tree)
{
    return tree->study->frames.count;
}

/* All frames by id, as qsort_r's context. */
static inline void *tree_frames(const struct tree *tree)
{
    return tree->study->frames.at;
}

static inline bool tree_is_one_level(const struct tree *tree)
{
    return tree->shape >= SHAPE_FLAT && tree->shape <= SHAPE_GRAPH;
}

static inline bool tree_lacks_total(const struct tree *tree)
{
    return tree->shape == SHAPE_FLAT_SELF ||
           (tree->shape == SHAPE_GRAPH && tree->metric->lacks_total);
}

/* Its functions and links are those of the metric's call graph. */
static inline bool tree_follows_graph(const struct tree *tree)
{
    return tree->shape == SHAPE_GRAPH || tree->shape == SHAPE_UNFOLDED;
}

/* It was drawn from a call graph and then transformed, so its figures come from that estimate. */
static inline bool tree_is_redrawn(const struct tree *tree)
{
    return tree->shape >= SHAPE_REDRAWN_SAME_CALLS;
}

/* In a tree that follows pieces: the node that has this one, or NO_ID if it is not chosen. */
static inline uint32_t tree_node_of(const struct tree *tree, const struct piece *piece)
{
    if (!filter_passes(&tree->filter, piece))
        return NO_ID;
    return tree->node_of[tree->of_trails ? piece->trail
                                         : trail_node(&tree->profile->divisions, piece->trail)];
}

/* The line that a frame stands for, or NULL. */
static inline const struct site *tree_site(const struct tree *tree, uint32_t frame)
{
    uint32_t site = tree_frame(tree, frame)->site;
    return site ? &tree->profile->divisions.sites.at[site - 1] : NULL;
}

bool tree_has_calls(const struct tree *tree);
/* Whether any of these nodes is a thread. */
bool nodes_have_threads(const struct nodes *nodes, const struct frame_table *frames);
