#include "src/analysis/callers.h"

static bool is_wanted(const bool *wanted, uint32_t caller, uint32_t callee)
{
    return !wanted || wanted[caller] || wanted[callee];
}

/* The file sums every level of a recursion into its edges, which can pass the whole profile. */
static void take_graph_links(const struct tree *tree, const bool *wanted, link_list *links)
{
    for (size_t i = 0; i < tree->metric->edges.count; i++) {
        struct link link = {.edge = tree->metric->edges.at[i]};
        if (link.edge.total > tree_total(tree)) {
            link.edge.total = tree_total(tree);
            link.flags = NODE_ESTIMATED;
        }
        if (is_wanted(wanted, link.edge.caller, link.edge.callee))
            VEC_PUSH(*links, link);
    }
}

/* The pair of a node's caller and its function; 0 if the link is none, or not wanted. */
static inline uint64_t pair_at(const struct tree *tree, const bool *wanted, uint32_t node)
{
    uint32_t parent = tree->nodes.parent[node];
    uint32_t caller = tree->nodes.frame[parent], callee = tree->nodes.frame[node];
    bool counts = is_wanted(wanted, caller, callee) && parent != ROOT &&
                  !tree_is_thread(tree, parent) &&
                  (tree->costs.total[node] || (tree->costs.calls && tree->costs.calls[node]));
    return counts ? id_pair(caller, callee) : 0;
}

static void add_to_link(const struct tree *tree, uint32_t node, struct link *link)
{
    link->flags |= tree->nodes.flags[node] & (NODE_GUESSED | NODE_ESTIMATED);
    link->edge.calls += tree->costs.calls ? tree->costs.calls[node] : 0;
    if (node > link->covered_to) {
        link->edge.total = MIN(link->edge.total + tree->costs.total[node], tree_total(tree));
        link->covered_to = tree->nodes.last[node];
    }
}

static void sum_tree_links(const struct tree *tree, const bool *wanted, link_list *links)
{
    struct id_map index = {0};
    VEC_RESERVE(*links, 1);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        uint64_t pair = pair_at(tree, wanted, node);
        if (!pair)
            continue;
        uint32_t *at = id_map_at(&index, pair);
        if (*at == NO_ID) {
            *at = (uint32_t)links->count;
            VEC_PUSH(*links, (struct link){.edge = {.caller = (uint32_t)(pair >> 32),
                                                    .callee = (uint32_t)pair}});
        }
        add_to_link(tree, node, &links->at[*at]);
    }
    id_map_free(&index);
}

link_list links_of(const struct tree *tree, const bool *wanted)
{
    link_list links = {0};
    (tree_follows_graph(tree) ? take_graph_links : sum_tree_links)(tree, wanted, &links);
    for (size_t i = 0; i < links.count; i++)
        if (!links.at[i].edge.calls)
            links.at[i].edge.calls = UNKNOWN;
    return links;
}

link_list links_of_one(const struct tree *tree, uint32_t frame)
{
    bool *wanted = xcalloc(tree_frame_count(tree), sizeof *wanted);
    wanted[frame] = true;
    link_list links = links_of(tree, wanted);
    free(wanted);
    return links;
}

static int compare_links(const void *left, const void *right, void *frame_table)
{
    const struct edge *a = &((const struct link *)left)->edge,
                      *b = &((const struct link *)right)->edge;
    const struct frame *frames = frame_table;
    int sign = COMPARE(b->total, a->total);
    sign = sign ? sign : frame_compare(&frames[a->caller], &frames[b->caller]);
    return sign ? sign : frame_compare(&frames[a->callee], &frames[b->callee]);
}

link_list links_beside(const link_list *all, const struct tree *tree, uint32_t frame,
                       enum link_side side)
{
    link_list links = {0};
    for (size_t i = 0; i < all->count; i++)
        if ((side == LINK_CALLERS ? all->at[i].edge.callee : all->at[i].edge.caller) == frame)
            VEC_PUSH(links, all->at[i]);
    if (links.count)
        qsort_r(links.at, links.count, sizeof *links.at, compare_links, tree_frames(tree));
    return links;
}
