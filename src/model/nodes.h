/*
 * nodes.h - a call tree as columns.
 *
 * Nodes are numbered in preorder, so a parent precedes its children and the subtree of n is
 * n..last[n]. Node 0 is a root that stands for the whole profile. Siblings have distinct frames
 * and come heaviest first. Thread nodes stand under the root or under other threads.
 */
#pragma once

#include "src/model/frame.h"

#define ROOT 0

/* The first four are stored in databases, by their numbers. */
enum node_flag {
    NODE_GUESSED = 1,      /* its parent is not certain */
    NODE_COLLAPSED = 2,    /* exported closed, so its self includes callees that the file omits */
    NODE_SELF_GUESSED = 4, /* another nesting would give it other children, and so another self */
    NODE_ESTIMATED = 8,    /* its total is not in the file: it was apportioned or capped */
    NODE_STORED_FLAGS = 15,

    /* Only in a tree drawn from a call graph: this much of its function is on no node. */
    NODE_LACKS_CALLS = 16,
    NODE_LACKS_COST = 32,

    NODE_TOOK_SELF = 64, /* a transform gave it self cost that was recorded for another function */
};

struct nodes {
    uint32_t count;
    uint32_t *parent, *last, *frame;
    uint8_t *flags;
};

/* One metric's values for each node. In an exact profile, total = self + the children's totals. */
struct costs {
    int64_t *self, *total;
    int64_t *calls;  /* NULL if the metric has none; 0 where a node's count is not known */
    float *rounding; /* NULL if exact; else how far each printed total may be from the truth */
};

#define FOR_CHILDREN(child, nodes, node)                                                           \
    for (uint32_t child = (node) + 1; child <= (nodes)->last[node];                                \
         child = (nodes)->last[child] + 1)

/* That many, all zeros. */
struct nodes nodes_allocate(uint32_t count);
void nodes_free(struct nodes *nodes);
void costs_free(struct costs *costs);

/* Makes the root's total the sum of all selfs, as it is in a flat list. */
void costs_total_from_selfs(struct costs *costs, uint32_t count);

/* True where a node has no cost, calls or printed value. */
static inline bool costs_are_empty(const struct costs *costs, uint32_t node)
{
    return !costs->total[node] && !costs->self[node] && !(costs->calls && costs->calls[node]) &&
           !(costs->rounding && costs->rounding[node] > 0);
}

/* What one node adds to a tree, apart from its children. */
struct share {
    int64_t self;
    int64_t own; /* total less the children's totals: self, but for rounding, and so signed */
    int64_t calls;
    float rounding;
};

struct share costs_share(const struct costs *costs, const struct nodes *nodes, uint32_t node);

/* Quicker, as it takes `own` to be the self. */
static inline struct share costs_share_if_exact(const struct costs *costs, uint32_t node)
{
    return (struct share){costs->self[node], costs->self[node],
                          costs->calls ? costs->calls[node] : 0,
                          costs->rounding ? costs->rounding[node] : 0};
}

/* The depth of every node, the root's being 0. The caller frees it. */
uint32_t *nodes_depths(const struct nodes *nodes);
/* For every node, whether no ancestor has its frame. The caller frees it. */
bool *nodes_outermost(const struct nodes *nodes, size_t frame_count);
