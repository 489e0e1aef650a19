#include "src/model/graph.h"

#include <assert.h>

struct groups groups_by_key(const uint32_t *keys, size_t count, uint32_t group_count)
{
    struct groups groups = {xcalloc((size_t)group_count + 1, sizeof *groups.first),
                            xcalloc(count, sizeof *groups.at)};
    for (size_t i = 0; i < count; i++) {
        assert(keys[i] < group_count);
        groups.first[keys[i]]++;
    }
    for (uint32_t group = 0; group < group_count; group++)
        groups.first[group + 1] += groups.first[group];
    for (size_t i = count; i-- > 0;)
        groups.at[--groups.first[keys[i]]] = (uint32_t)i;
    return groups;
}

void groups_free(struct groups *groups)
{
    free(groups->first);
    free(groups->at);
}

struct groups graph_edges(const struct graph *graph, enum edge_end end)
{
    uint32_t *keys = xmalloc(graph->edge_count, sizeof *keys);
    for (size_t i = 0; i < graph->edge_count; i++)
        keys[i] = end == BY_CALLER ? graph->edges[i].caller : graph->edges[i].callee;
    struct groups groups = groups_by_key(keys, graph->edge_count, graph->vertex_count);
    free(keys);
    return groups;
}

struct visit {
    uint32_t vertex, place, next_edge;
};

/* Tarjan's algorithm, with the depth-first path in an array. */
struct search {
    struct groups out;
    uint32_t *component;
    uint32_t *low; /* 0 until reached; then the earliest place in `open`, from 1, that it reaches */
    uint32_t components;
    VEC(uint32_t) open; /* reached, and in no component yet */
    VEC(struct visit) path;
};

static void enter(struct search *search, uint32_t vertex)
{
    VEC_PUSH(search->open, vertex);
    search->component[vertex] = NO_ID;
    search->low[vertex] = (uint32_t)search->open.count;
    VEC_PUSH(search->path, (struct visit){vertex, search->low[vertex], search->out.first[vertex]});
}

static void leave(struct search *search)
{
    struct visit visit = search->path.at[--search->path.count];
    if (search->low[visit.vertex] != visit.place)
        return;
    while (search->open.count >= visit.place)
        search->component[search->open.at[--search->open.count]] = search->components;
    search->components++;
}

uint32_t *graph_components(const struct graph *graph)
{
    struct search search = {.out = graph_edges(graph, BY_CALLER),
                            .component = xcalloc(graph->vertex_count, sizeof *search.component),
                            .low = xcalloc(graph->vertex_count, sizeof *search.low)};
    for (uint32_t start = 0; start < graph->vertex_count; start++) {
        if (!search.low[start])
            enter(&search, start);
        while (search.path.count) {
            struct visit *visit = &VEC_LAST(search.path);
            if (visit->next_edge == search.out.first[visit->vertex + 1]) {
                leave(&search);
                continue;
            }
            /* An edge that is descended is looked at again on the way back. */
            uint32_t callee = graph->edges[search.out.at[visit->next_edge]].callee;
            if (!search.low[callee]) {
                enter(&search, callee);
                continue;
            }
            if (search.component[callee] == NO_ID)
                search.low[visit->vertex] = MIN(search.low[visit->vertex], search.low[callee]);
            visit->next_edge++;
        }
    }
    groups_free(&search.out);
    free(search.low);
    free(search.open.at);
    free(search.path.at);
    return search.component;
}
