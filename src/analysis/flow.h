/*
 * flow.h - a call graph redrawn without cycles, so that it can be unfolded into a tree.
 *
 * Cost flows from a source along arcs, and what enters a vertex equals its self plus what leaves
 * it, exactly, whatever the graph's edges claim. Every arc is a call that the graph has, or leads
 * from the source. A consistent graph without cycles keeps its edges' values.
 */
#pragma once

#include "src/model/graph.h"

#define FLOW_SOURCE 0

/* Vertices and arcs are ordered by names, so the numbering of frames has no effect. */
struct flow {
    uint32_t vertex_count;
    uint32_t *frame; /* by vertex; a member of a cycle can have a second vertex, with no self */
    int64_t *self;
    VEC(struct edge) arcs; /* between vertices; every total is above 0 */
    VEC(bool) estimated;   /* by arc: its total is not the graph's */
};

/* `metric` is one whose fidelity is FIDELITY_ESTIMATED. */
struct flow flow_from_graph(const struct profile *profile, uint32_t metric);
void flow_free(struct flow *flow);

/* An amount that is being dealt out by weight. The shares add up to it exactly. */
struct deal {
    int64_t amount;
    __int128 weights; /* the sum of those still to come */
};

/* If the amount is no more than the weights, no share is more than its weight. */
static inline int64_t deal_share(struct deal *deal, int64_t weight)
{
    if (!weight || !deal->amount || !deal->weights) {
        deal->weights -= weight;
        return 0;
    }
    int64_t share =
        (int64_t)(((__int128)deal->amount * weight + deal->weights / 2) / deal->weights);
    deal->amount -= share;
    deal->weights -= weight;
    return share;
}
