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
    return form.any_order || (tree->metric == &profile->metrics.at[profile->primary] &&
                              (form.threads != THREADS_MERGED ||
                               !nodes_have_threads(&tree->nodes, &tree->study->frames)) &&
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

static void take_trails(struct tree *tree, bool follow)
{
    const struct divisions *divisions = &tree->profile->divisions;
    const struct pieces *pieces = &tree->metric->pieces;
    struct frame_table *frames = &tree->study->frames;
    uint32_t *copies = xcalloc(divisions->sites.count, sizeof *copies);
    uint32_t *nodes = xcalloc(divisions->trails.count, sizeof *nodes);
    struct draft draft;
    draft_init(&draft, 1);
    for (size_t i = 1; i < divisions->trails.count; i++) {
        struct trail trail = divisions->trails.at[i];
        uint32_t frame = tree->nodes.frame[trail.node];
        if (trail.site != NO_ID && !copies[trail.site])
            copies[trail.site] = frames_at_site(frames, frame, trail.site);
        nodes[i] = draft_child(&draft, nodes[trail.parent],
                               trail.site == NO_ID ? frame : copies[trail.site]);
    }
    for (size_t i = 0; i < pieces->list.count; i++) {
        const struct piece *piece = &pieces->list.at[i];
        if (filter_passes(&tree->filter, piece))
            draft_add(&draft, nodes[piece->trail], 0,
                      (struct share){piece->self, piece->self, 0, 0});
    }
    tree->of_trails = true;
    if (follow) {
        uint32_t *numbers = draft_finish_numbered(&draft, frames, 0, &tree->nodes, &tree->costs);
        for (size_t i = 0; i < divisions->trails.count; i++)
            nodes[i] = numbers[nodes[i]];
        tree->node_of = nodes;
        free(numbers);
    } else {
        draft_finish(&draft, frames, 0, &tree->nodes, &tree->costs);
        free(nodes);
    }
    free(copies);
}

/* The profile's nodes, with the costs of the chosen pieces. */
static void take_pieces(struct tree *tree)
{
    const struct nodes *nodes = &tree->nodes;
    tree->costs = filter_costs(&tree->filter, tree->profile, tree->metric);
    int64_t *total = tree->costs.total = xcalloc(nodes->count, sizeof *total);
    for (uint32_t node = nodes->count - 1; node > ROOT; node--)
        if (total[node] || tree->costs.self[node])
            total[nodes->parent[node]] += total[node] += tree->costs.self[node];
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
        take_trails(tree, form.follows_pieces);
    else if (filter_divides_nodes(&tree->filter))
        take_pieces(tree);
    if (form.follows_pieces && !tree->of_trails) {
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
