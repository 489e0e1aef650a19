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
    return tree->costs.calls || (tree->graph_calls_hold && tree->metric->costs.calls);
}

/* True if some leaf is there only for another metric. */
static bool has_empty_nodes(const struct tree *tree)
{
    for (uint32_t node = 1; tree->profile->metrics.count > 1 && node < tree->nodes.count; node++)
        if (tree->nodes.last[node] == node && costs_are_empty(&tree->costs, node))
            return true;
    return false;
}

static bool has_the_form(const struct tree *tree, unsigned form)
{
    const struct profile *profile = tree->profile;
    if (tree->threads)
        return false;
    return form & TREE_ANY_SHAPE ||
           (tree->metric == &profile->metrics.at[profile->primary] &&
            (form & TREE_BY_THREAD || !nodes_have_threads(&tree->nodes, &profile->frames)) &&
            !has_empty_nodes(tree));
}

static void unfold(struct tree *tree, uint32_t metric, unsigned form)
{
    struct draft draft;
    draft_init(&draft, 1);
    unfold_graph(tree->profile, metric,
                 form & TREE_EXACT_SELF ? REMAINDER_BY_FUNCTION : REMAINDER_IN_PLACE, &draft);
    draft_finish(&draft, &tree->profile->frames, 0, &tree->nodes, &tree->costs);
    tree->borrowed = tree->one_level = tree->lacks_total = false;
}

struct tree *tree_of(struct profile *profile, uint32_t metric_id, const bool *threads,
                     unsigned form)
{
    const struct metric *metric = &profile->metrics.at[metric_id];
    struct tree *tree = xmalloc(1, sizeof *tree);
    *tree = (struct tree){
        .profile = profile,
        .metric = metric,
        .nodes = profile->nodes,
        .costs = metric->costs,
        .borrowed = true,
        .one_level = profile->functions_only || fidelity_is_one_level(metric->fidelity),
        .lacks_total = metric->lacks_total,
        .graph_holds = metric->fidelity == FIDELITY_ESTIMATED && !threads,
        .threads = threads,
    };
    tree->graph_calls_hold = tree->graph_holds;
    if (tree->graph_holds && (form & TREE_FUNCTIONS_ONLY) != TREE_FUNCTIONS_ONLY) {
        unfold(tree, metric_id, form);
        return tree;
    }
    if (has_the_form(tree, form))
        return tree;
    struct plan plan = {.threads = threads,
                        .merge_threads = !(form & (TREE_BY_THREAD | TREE_ANY_SHAPE))};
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
    if (!tree->borrowed) {
        nodes_free(&tree->nodes);
        costs_free(&tree->costs);
        costs_free(&tree->baseline);
    }
    free(tree);
}
