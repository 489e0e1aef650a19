#include "src/export/line_costs.h"

#include "src/analysis/callers.h"
#include "src/analysis/labels.h"
#include "src/analysis/lines.h"
#include "src/export/places.h"

static void add_selfs(struct line_costs *costs, const struct tree *tree)
{
    function_list functions = functions_of(tree);
    for (size_t i = 0; i < functions.count; i++) {
        const struct function *function = &functions.at[i];
        VEC_PUSH(costs->list,
                 (struct line_entry){frames_original(&tree->study->frames, function->frame),
                                     ROOT_FRAME, tree_site(tree, function->frame),
                                     function->cost.self, 0});
    }
    free(functions.at);
}

static void add_graph_calls(struct line_costs *costs, const struct tree *tree)
{
    const struct pieces *pieces = &tree->metric->pieces;
    for (size_t i = 0; i < pieces->call_lines.count; i++) {
        const struct call_line *call = &pieces->call_lines.at[i];
        const struct site *site = &tree->profile->divisions.sites.at[call->site];
        if (call->total)
            VEC_PUSH(costs->list, (struct line_entry){site->frame, call->callee, site, call->total,
                                                      call->calls});
    }
}

/* By node, its total less what passes through its caller's line again further down. */
static int64_t *totals_from_innermost(const struct tree *tree)
{
    const struct nodes *nodes = &tree->nodes;
    int64_t *totals = xcalloc(nodes->count, sizeof *totals);
    uint32_t *outer = xcalloc(nodes->count, sizeof *outer);   /* the nearest caller at its line */
    uint32_t *toward = xcalloc(nodes->count, sizeof *toward); /* the child being visited */
    uint32_t *latest = xcalloc(tree_frame_count(tree), sizeof *latest);
    for (uint32_t node = 1; node < nodes->count; node++) {
        uint32_t above = latest[nodes->frame[node]];
        while (nodes->last[above] < node)
            above = outer[above];
        outer[node] = above;
        latest[nodes->frame[node]] = toward[nodes->parent[node]] = node;
        totals[node] = tree->costs.total[node];
        if (above != ROOT)
            totals[toward[above]] -= tree->costs.total[node];
    }
    free(latest);
    free(toward);
    free(outer);
    return totals;
}

static void add_tree_calls(struct line_costs *costs, const struct tree *tree)
{
    const struct frame_table *frames = &tree->study->frames;
    int64_t *totals = totals_from_innermost(tree);
    struct id_map known = {0};
    VEC_RESERVE(costs->list, 1);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        uint32_t caller = tree->nodes.frame[tree->nodes.parent[node]];
        uint32_t callee = frames_original(frames, tree->nodes.frame[node]);
        const struct site *site = tree_site(tree, caller);
        if (!site || !totals[node])
            continue;
        uint32_t *index = id_map_at(&known, id_pair(caller, callee));
        if (*index == NO_ID) {
            *index = (uint32_t)costs->list.count;
            VEC_PUSH(costs->list,
                     (struct line_entry){frames_original(frames, caller), callee, site, 0, 0});
        }
        costs->list.at[*index].cost += totals[node];
    }
    id_map_free(&known);
    free(totals);
}

/* False if there are none to add. */
static bool add_lines(struct line_costs *costs, struct export_job *job)
{
    if (!metric_has_lines(job->tree->profile, job->tree->metric))
        return false;
    if (tree_is_redrawn(job->tree)) {
        diag_warn(&job->notes,
                  "the lines of a call graph cannot follow a transform, and are left out");
        return false;
    }
    struct tree_form form = job->form;
    form.by_line = true;
    form.follows_pieces = job->selection->by_label != NULL;
    struct selected selected;
    if (selection_apply(job->selection, job->tree->study, form, &selected, job->diag)) {
        struct tree *leaves =
            form.follows_pieces ? labels_as_leaves(selected.tree, job->selection->by_label) : NULL;
        const struct tree *tree = leaves ? leaves : selected.tree;
        add_selfs(costs, tree);
        (tree_follows_graph(job->tree) ? add_graph_calls : add_tree_calls)(costs, tree);
        costs->homes = places_homes(tree->study, &tree->nodes);
        tree_free(leaves);
    }
    selected_free(&selected);
    return costs->homes != NULL;
}

static uint64_t pair_of(const struct line_entry *entry)
{
    return id_pair(entry->function, entry->callee);
}

/* What has no line comes last in its pair. */
static int compare_entries(const void *left, const void *right)
{
    const struct line_entry *a = left, *b = right;
    int sign = COMPARE(pair_of(a), pair_of(b));
    if (sign || !a->site || !b->site)
        return sign ? sign : COMPARE(!a->site, !b->site);
    sign = strcmp(a->site->file, b->site->file);
    sign = sign ? sign : COMPARE(a->site->line, b->site->line);
    return sign ? sign : COMPARE(a->cost, b->cost);
}

/*
 * Leaves the last of a pair's entries, which has all of its calls, with what the lines lack.
 * Readers take a cost with no count for self cost, so an entry that has none gets one call from
 * another.
 */
static void settle_pair(struct line_entry *entries, size_t count)
{
    struct line_entry *rest = &entries[count - 1], *richest = rest;
    for (struct line_entry *entry = entries; entry < rest; entry++) {
        rest->cost -= MIN(entry->cost, rest->cost);
        rest->calls -= MIN(entry->calls, rest->calls);
    }
    for (struct line_entry *entry = entries; entry < rest; entry++)
        richest = entry->calls > richest->calls ? entry : richest;
    for (struct line_entry *entry = entries; entry <= rest; entry++) {
        if (entry->cost && !entry->calls && richest->calls > (richest->cost > 0)) {
            richest->calls--;
            entry->calls++;
        }
    }
}

/* The calls between functions are the tree's, whatever their lines say. */
static void add_links(struct line_costs *costs, const struct tree *tree)
{
    link_list links = links_of(tree, NULL);
    for (size_t i = 0; i < links.count; i++) {
        struct edge edge = links.at[i].edge;
        VEC_PUSH(costs->list, (struct line_entry){edge.caller, edge.callee, NULL, edge.total,
                                                  edge.calls == UNKNOWN ? 0 : edge.calls});
    }
    free(links.at);
    VEC_SORT(costs->list, compare_entries);
    struct line_entry *list = costs->list.at;
    size_t kept = 0;
    for (size_t i = 0, first = 0; i < costs->list.count; i++) {
        if (kept && pair_of(&list[kept - 1]) != pair_of(&list[i]))
            first = kept;
        list[kept++] = list[i];
        if (list[i].callee != ROOT_FRAME && !list[i].site && kept - first > 1) {
            settle_pair(&list[first], kept - first);
            kept -= !list[kept - 1].cost && !list[kept - 1].calls;
        }
    }
    costs->list.count = kept;
}

struct line_costs line_costs_of(struct export_job *job)
{
    struct line_costs costs = {0};
    if (!add_lines(&costs, job)) {
        add_selfs(&costs, job->tree);
        costs.homes = places_homes(job->tree->study, &job->tree->nodes);
    }
    add_links(&costs, job->tree);
    return costs;
}

void line_costs_free(struct line_costs *costs)
{
    free(costs->list.at);
    free(costs->homes);
}
