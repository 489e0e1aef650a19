#include "src/model/nodes.h"

struct nodes nodes_allocate(uint32_t count)
{
    return (struct nodes){.count = count,
                          .parent = xcalloc(count, sizeof(uint32_t)),
                          .last = xcalloc(count, sizeof(uint32_t)),
                          .frame = xcalloc(count, sizeof(uint32_t)),
                          .flags = xcalloc(count, sizeof(uint8_t))};
}

void nodes_free(struct nodes *nodes)
{
    free(nodes->parent);
    free(nodes->last);
    free(nodes->frame);
    free(nodes->flags);
    *nodes = (struct nodes){0};
}

void costs_free(struct costs *costs)
{
    free(costs->self);
    free(costs->total);
    free(costs->calls);
    free(costs->rounding);
    *costs = (struct costs){0};
}

void costs_total_from_selfs(struct costs *costs, uint32_t count)
{
    costs->total[ROOT] = 0;
    for (uint32_t node = 1; node < count; node++)
        costs->total[ROOT] += costs->self[node];
}

struct share costs_share(const struct costs *costs, const struct nodes *nodes, uint32_t node)
{
    struct share share = costs_share_if_exact(costs, node);
    share.own = costs->total[node];
    FOR_CHILDREN(child, nodes, node)
        share.own -= costs->total[child];
    return share;
}

uint32_t *nodes_depths(const struct nodes *nodes)
{
    uint32_t *depth = xcalloc(nodes->count, sizeof *depth);
    for (uint32_t node = 1; node < nodes->count; node++)
        depth[node] = depth[nodes->parent[node]] + 1;
    return depth;
}

bool *nodes_outermost(const struct nodes *nodes, size_t frame_count)
{
    bool *outermost = xcalloc(nodes->count, sizeof *outermost);
    uint32_t *covered_to = xcalloc(frame_count, sizeof *covered_to);
    for (uint32_t node = 1; node < nodes->count; node++) {
        outermost[node] = node > covered_to[nodes->frame[node]];
        if (outermost[node])
            covered_to[nodes->frame[node]] = nodes->last[node];
    }
    free(covered_to);
    return outermost;
}
