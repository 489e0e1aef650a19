/* graph.h - walks over a call graph whose functions are numbered from 0. */
#pragma once

#include "src/model/profile.h"

struct graph {
    uint32_t vertex_count;
    const struct edge *edges; /* caller and callee are below vertex_count */
    size_t edge_count;
};

/* The members of group g are at[first[g]] up to at[first[g + 1]], in rising order. */
struct groups {
    uint32_t *first, *at;
};

#define FOR_GROUP(member, groups, group)                                                           \
    for (const uint32_t *member = (groups).at + (groups).first[group];                             \
         member < (groups).at + (groups).first[(group) + 1]; member++)

/* Groups the numbers below `count` by their entries in `keys`, which are below `group_count`. */
struct groups groups_by_key(const uint32_t *keys, size_t count, uint32_t group_count);
void groups_free(struct groups *groups);

enum edge_end { BY_CALLER, BY_CALLEE };

/* For each vertex, the edges that have it at this end. */
struct groups graph_edges(const struct graph *graph, enum edge_end end);
/*
 * Numbers the strongly connected components from 0, callees before their callers. Two functions
 * share a number if each can reach the other. Returns each vertex's number; the caller frees them.
 */
uint32_t *graph_components(const struct graph *graph);
