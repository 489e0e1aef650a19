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

static uint32_t subject_of(const struct link *link, enum link_side side)
{
    return side == LINK_CALLERS ? link->edge.callee : link->edge.caller;
}

struct link_order {
    const struct frame *frames;
    enum link_side side;
};

static int compare_links(const void *left, const void *right, void *context)
{
    const struct link *a = left, *b = right;
    const struct link_order *order = context;
    int sign = COMPARE(subject_of(a, order->side), subject_of(b, order->side));
    sign = sign ? sign : COMPARE(b->edge.total, a->edge.total);
    return sign ? sign
                : frame_compare(&order->frames[link_as_function(a, order->side).frame],
                                &order->frames[link_as_function(b, order->side).frame]);
}

struct neighbours neighbours_of(const struct tree *tree, const bool *wanted)
{
    link_list all = links_of(tree, wanted);
    struct neighbours neighbours = {0};
    for (enum link_side side = 0; side < LINK_SIDES; side++) {
        link_list *links = &neighbours.sides[side];
        VEC_RESERVE(*links, 1);
        for (size_t i = 0; i < all.count; i++)
            if (!wanted || wanted[subject_of(&all.at[i], side)])
                VEC_PUSH(*links, all.at[i]);
        qsort_r(links->at, links->count, sizeof *links->at, compare_links,
                &(struct link_order){tree_frames(tree), side});
    }
    free(all.at);
    return neighbours;
}

struct neighbours neighbours_of_one(const struct tree *tree, uint32_t frame)
{
    bool *wanted = xcalloc(tree_frame_count(tree), sizeof *wanted);
    wanted[frame] = true;
    struct neighbours neighbours = neighbours_of(tree, wanted);
    free(wanted);
    return neighbours;
}

void neighbours_free(struct neighbours *neighbours)
{
    for (enum link_side side = 0; side < LINK_SIDES; side++)
        free(neighbours->sides[side].at);
}

link_list links_beside(const struct neighbours *neighbours, uint32_t frame, enum link_side side)
{
    const link_list *all = &neighbours->sides[side];
    size_t first = 0;
    for (size_t end = all->count; first < end;) {
        size_t middle = (first + end) / 2;
        if (subject_of(&all->at[middle], side) < frame)
            first = middle + 1;
        else
            end = middle;
    }
    link_list links = {.at = all->at + first};
    while (first + links.count < all->count && subject_of(&links.at[links.count], side) == frame)
        links.count++;
    return links;
}
