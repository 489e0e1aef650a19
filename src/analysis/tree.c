#include "src/analysis/tree.h"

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
    if (tree->threads)
        return false;
    return form.any_order || (tree->metric == &profile->metrics.at[profile->primary] &&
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

static enum shape recorded_shape(const struct profile *profile, const struct metric *metric,
                                 const bool *threads)
{
    if (metric->fidelity == FIDELITY_ESTIMATED && !threads)
        return SHAPE_GRAPH;
    if (profile->depth >= DEPTH_TREE && !fidelity_is_one_level(metric->fidelity))
        return SHAPE_TREE;
    return metric->lacks_total ? SHAPE_FLAT_SELF : SHAPE_FLAT;
}

struct tree *tree_of(struct study *study, uint32_t metric_id, const bool *threads,
                     struct tree_form form)
{
    const struct profile *profile = study->profile;
    const struct metric *metric = &profile->metrics.at[metric_id];
    struct tree *tree = xmalloc(1, sizeof *tree);
    *tree = (struct tree){
        .study = study,
        .profile = profile,
        .metric = metric,
        .nodes = profile->nodes,
        .costs = metric->costs,
        .shape = recorded_shape(profile, metric, threads),
        .spreads_hold = true,
        .threads = threads,
    };
    if (tree->shape == SHAPE_GRAPH && form.graph != GRAPH_KEPT) {
        unfold(tree, metric_id, form.graph);
        return tree;
    }
    if (has_the_form(tree, form))
        return tree;
    struct plan plan = {.threads = threads,
                        .merge_threads = form.threads == THREADS_MERGED && !form.any_order};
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
    if (tree->nodes.parent != tree->profile->nodes.parent) {
        nodes_free(&tree->nodes);
        costs_free(&tree->costs);
        costs_free(&tree->baseline);
    }
    free(tree);
}
