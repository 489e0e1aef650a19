#include "src/analysis/join_threads.h"

#include "src/analysis/outline.h"

static bool can_be_copied(const struct tree *tree)
{
    const struct profile *profile = tree->profile;
    if (tree->filter.threads || tree->node_of || tree->costs.self != tree->metric->costs.self ||
        tree_is_one_level(tree) || tree->metric->fidelity != FIDELITY_EXACT ||
        tree->metric != &profile->metrics.at[profile->primary])
        return false;
    for (uint32_t node = 0; node < tree->nodes.count; node++)
        if (costs_are_empty(&tree->costs, node))
            return false;
    return true;
}

static void copy_subtree(struct tree *to, const struct tree *from, uint32_t top, uint32_t parent)
{
    uint32_t at = to->nodes.count, count = from->nodes.last[top] - top + 1;
    for (uint32_t i = 0; i < count; i++) {
        to->nodes.parent[at + i] = i ? at + (from->nodes.parent[top + i] - top) : parent;
        to->nodes.last[at + i] = at + (from->nodes.last[top + i] - top);
        to->nodes.frame[at + i] = from->nodes.frame[top + i];
        to->nodes.flags[at + i] = from->nodes.flags[top + i];
        to->costs.self[at + i] = from->costs.self[top + i];
        to->costs.total[at + i] = from->costs.total[top + i];
        if (to->costs.calls)
            to->costs.calls[at + i] = from->costs.calls[top + i];
    }
    to->nodes.count += count;
}

/* Its `last` is set when its children are done. */
static uint32_t add_branch(struct tree *to, struct branch branch, uint32_t parent)
{
    uint32_t at = to->nodes.count++;
    to->nodes.parent[at] = parent;
    to->nodes.frame[at] = branch.frame;
    to->nodes.flags[at] = (uint8_t)branch.flags;
    to->costs.self[at] = branch.cost.self;
    to->costs.total[at] = branch.cost.total;
    if (to->costs.calls)
        to->costs.calls[at] = MAX(branch.cost.calls, 0);
    return at;
}

/* `open` is the branch whose children are being added, and `node` is its new number. */
static void add_branches(struct tree *to, struct outline *merged)
{
    uint32_t open = ROOT, node = add_branch(to, outline_branch(merged, ROOT), ROOT);
    for (uint32_t id = outline_first(merged, ROOT); id != NO_ID || open != ROOT;) {
        if (id == NO_ID) {
            to->nodes.last[node] = to->nodes.count - 1;
            node = to->nodes.parent[node];
            outline_forget_below(merged, open);
            id = outline_next(merged, open);
            open = outline_parent(merged, open);
        } else if (outline_sole_node(merged, id) != NO_ID) {
            copy_subtree(to, merged->tree, outline_sole_node(merged, id), node);
            id = outline_next(merged, id);
        } else {
            node = add_branch(to, outline_branch(merged, id), node);
            open = id;
            id = outline_first(merged, id);
        }
    }
    to->nodes.last[ROOT] = to->nodes.count - 1;
}

struct tree *join_threads(const struct tree *source)
{
    if (!can_be_copied(source))
        return NULL;
    uint32_t most = source->nodes.count;
    struct tree *tree = xmalloc(1, sizeof *tree);
    *tree = *source;
    tree->nodes = nodes_allocate(most);
    tree->nodes.count = 0;
    tree->costs =
        (struct costs){.self = xmalloc(most, sizeof(int64_t)),
                       .total = xmalloc(most, sizeof(int64_t)),
                       .calls = source->costs.calls ? xmalloc(most, sizeof(int64_t)) : NULL};
    struct outline *merged = outline_new(source, OUTLINE_MERGED);
    add_branches(tree, merged);
    outline_free(merged);
    return tree;
}
