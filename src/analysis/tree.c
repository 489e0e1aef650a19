#include "src/analysis/tree.h"

#include <assert.h>

#include "src/analysis/join_threads.h"
#include "src/analysis/rebuild.h"
#include "src/analysis/unfold.h"

bool nodes_have_threads(const struct nodes *nodes, const struct frame_table *frames)
{
    FOR_CHILDREN(node, nodes, ROOT)
        if (frames->at[nodes->frame[node]].kind == FRAME_THREAD)
            return true;
    return false;
}

bool tree_has_calls(const struct tree *tree)
{
    return tree->costs.calls ||
           ((tree_follows_graph(tree) || tree->shape == SHAPE_REDRAWN_SAME_CALLS) &&
            tree->metric->costs.calls);
}

/* True if some leaf is there only for another metric. */
static bool has_empty_nodes(const struct tree *tree)
{
    for (uint32_t node = 1; tree->profile->metrics.count > 1 && node < tree->nodes.count; node++)
        if (tree->nodes.last[node] == node && costs_are_empty(&tree->costs, node))
            return true;
    return false;
}

static bool has_the_form(const struct tree *tree, struct tree_form form)
{
    const struct profile *profile = tree->profile;
    if (tree->filter.threads || filter_divides_nodes(&tree->filter))
        return false;
    return form.any_order ||
           (!tree->of_trails && tree->metric == &profile->metrics.at[profile->primary] &&
            (form.threads != THREADS_MERGED ||
             !nodes_have_threads(&tree->nodes, &profile->frames)) &&
            !has_empty_nodes(tree));
}

static void unfold(struct tree *tree, uint32_t metric, enum graph_form form)
{
    struct draft draft;
    draft_init(&draft, 1);
    unfold_graph(tree->study, metric,
                 form == GRAPH_UNFOLDED_EXACT_SELF ? REMAINDER_BY_FUNCTION : REMAINDER_IN_PLACE,
                 &draft);
    draft_finish(&draft, &tree->study->frames, 0, &tree->nodes, &tree->costs);
    tree->shape = SHAPE_UNFOLDED;
}

static enum shape first_shape(const struct tree *tree, struct tree_form form)
{
    const struct metric *metric = tree->metric;
    bool from_pieces = form.by_line || filter_divides_nodes(&tree->filter);
    if (metric->fidelity == FIDELITY_ESTIMATED && !tree->filter.threads && !from_pieces)
        return SHAPE_GRAPH;
    if (tree->profile->depth >= DEPTH_TREE && !fidelity_is_one_level(metric->fidelity))
        return SHAPE_TREE;
    return metric->lacks_total || from_pieces ? SHAPE_FLAT_SELF : SHAPE_FLAT;
}

/* By trail, its number in preorder, or NO_ID if no cost is under it. It fills count and `last`. */
static uint32_t *number_trails(const struct divisions *divisions, const int64_t *self,
                               struct nodes *nodes)
{
    const struct trail *trails = divisions->trails.at;
    uint32_t count = (uint32_t)divisions->trails.count;
    uint32_t *size = xcalloc(count, sizeof *size), *number = xmalloc(count, sizeof *number);
    for (uint32_t trail = count - 1; trail > ROOT; trail--)
        if (size[trail] || self[trail])
            size[trails[trail].parent] += ++size[trail];
    nodes->count = size[ROOT] + 1;
    nodes->last = xmalloc(nodes->count, sizeof *nodes->last);
    nodes->last[ROOT] = size[ROOT];
    number[ROOT] = ROOT;
    size[ROOT] = 1; /* once a trail is numbered, its entry is the number of its next child */
    for (uint32_t trail = 1; trail < count; trail++) {
        uint32_t node = number[trail] = size[trail] ? size[trails[trail].parent] : NO_ID;
        if (node == NO_ID)
            continue;
        size[trails[trail].parent] += size[trail];
        nodes->last[node] = node + size[trail] - 1;
        size[trail] = node + 1;
    }
    free(size);
    return number;
}

static void sum_totals(struct tree *tree)
{
    const struct nodes *nodes = &tree->nodes;
    int64_t *total = tree->costs.total = xcalloc(nodes->count, sizeof *total);
    for (uint32_t node = nodes->count - 1; node > ROOT; node--)
        if (total[node] || tree->costs.self[node])
            total[nodes->parent[node]] += total[node] += tree->costs.self[node];
}

/* The trails are a tree already, so they need only be put in preorder. Siblings are not sorted. */
static void take_trails(struct tree *tree)
{
    const struct divisions *divisions = &tree->profile->divisions;
    const struct pieces *pieces = &tree->metric->pieces;
    struct nodes *nodes = &tree->nodes;
    int64_t *self = xcalloc(divisions->trails.count, sizeof *self);
    for (size_t i = 0; i < pieces->list.count; i++)
        if (filter_passes(&tree->filter, &pieces->list.at[i]))
            self[pieces->list.at[i].trail] += pieces->list.at[i].self;
    uint32_t *number = tree->node_of = number_trails(divisions, self, nodes);
    uint32_t *copies = xcalloc(divisions->sites.count, sizeof *copies);
    nodes->parent = xcalloc(nodes->count, sizeof *nodes->parent);
    nodes->frame = xcalloc(nodes->count, sizeof *nodes->frame);
    nodes->flags = xcalloc(nodes->count, sizeof *nodes->flags);
    tree->costs = (struct costs){.self = xcalloc(nodes->count, sizeof *self)};
    for (size_t i = 1; i < divisions->trails.count; i++) {
        struct trail trail = divisions->trails.at[i];
        if (number[i] == NO_ID)
            continue;
        if (trail.site != NO_ID && !copies[trail.site])
            copies[trail.site] = frames_at_site(&tree->study->frames,
                                                divisions->sites.at[trail.site].frame, trail.site);
        nodes->parent[number[i]] = number[trail.parent];
        nodes->frame[number[i]] =
            trail.site == NO_ID ? tree->profile->nodes.frame[trail.node] : copies[trail.site];
        tree->costs.self[number[i]] = self[i];
    }
    free(copies);
    free(self);
    sum_totals(tree);
    tree->of_trails = true;
}

/* The profile's nodes, with the costs of the chosen pieces. */
static void take_pieces(struct tree *tree)
{
    tree->costs = filter_costs(&tree->filter, tree->profile, tree->metric);
    sum_totals(tree);
}

struct tree *tree_of(struct study *study, uint32_t metric_id, const struct filter *filter,
                     struct tree_form form)
{
    const struct profile *profile = study->profile;
    const struct metric *metric = &profile->metrics.at[metric_id];
    struct tree *tree = xmalloc(1, sizeof *tree);
    *tree = (struct tree){.study = study,
                          .profile = profile,
                          .metric = metric,
                          .nodes = profile->nodes,
                          .costs = metric->costs,
                          .filter = filter ? *filter : (struct filter){0}};
    tree->shape = first_shape(tree, form);
    tree->spreads_hold = !filter_divides_nodes(&tree->filter);
    assert(!form.follows_pieces || form.graph == GRAPH_KEPT || tree->shape != SHAPE_GRAPH);
    if (tree->shape == SHAPE_GRAPH && form.graph != GRAPH_KEPT) {
        unfold(tree, metric_id, form.graph);
        return tree;
    }
    if (form.by_line && profile->divisions.trails.count)
        take_trails(tree);
    else if (filter_divides_nodes(&tree->filter))
        take_pieces(tree);
    if (!form.follows_pieces) {
        free(tree->node_of);
        tree->node_of = NULL;
    } else if (!tree->of_trails) {
        tree->node_of = xmalloc(profile->nodes.count, sizeof *tree->node_of);
        for (uint32_t node = 0; node < profile->nodes.count; node++)
            tree->node_of[node] = node;
    }
    if (has_the_form(tree, form))
        return tree;
    struct plan plan = {.threads = tree->filter.threads,
                        .merge_threads = form.threads == THREADS_MERGED && !form.any_order,
                        .sparse = filter_divides_nodes(&tree->filter)};
    struct tree *rebuilt = plan.merge_threads ? join_threads(tree) : NULL;
    if (!rebuilt)
        rebuilt = rebuild(tree, &plan);
    tree_free(tree);
    return rebuilt;
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    if (tree->nodes.parent != tree->profile->nodes.parent)
        nodes_free(&tree->nodes);
    if (tree->costs.self != tree->metric->costs.self) {
        costs_free(&tree->costs);
        costs_free(&tree->baseline);
    }
    free(tree->node_of);
    free(tree);
}
