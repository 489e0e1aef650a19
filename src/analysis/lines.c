#include "src/analysis/lines.h"

#include "src/model/graph.h"

bool metric_has_lines(const struct profile *profile, const struct metric *metric)
{
    const struct divisions *divisions = &profile->divisions;
    bool *lined = xcalloc(divisions->trails.count, sizeof *lined), found = false;
    for (size_t i = 1; i < divisions->trails.count; i++)
        lined[i] = divisions->trails.at[i].site != NO_ID || lined[divisions->trails.at[i].parent];
    for (size_t i = 0; divisions->trails.count && !found && i < metric->pieces.list.count; i++)
        found = lined[metric->pieces.list.at[i].trail];
    free(lined);
    return found || metric->pieces.call_lines.count;
}

static int compare_places(const void *left, const void *right)
{
    const struct line_cost *a = left, *b = right;
    int sign = COMPARE(id_pair(a->function, a->thread), id_pair(b->function, b->thread));
    sign = sign ? sign : COMPARE(!a->line, !b->line);
    sign = sign ? sign : strcmp(a->file, b->file);
    return sign ? sign : COMPARE(a->line, b->line);
}

/* A call graph has no stacks: a line's total is its self and its calls, at most its function's. */
static void add_call_lines(line_list *lines, const struct tree *tree, const bool *chosen)
{
    const struct profile *profile = tree->profile;
    const struct pieces *pieces = &tree->metric->pieces;
    for (size_t i = 0; i < lines->count; i++)
        lines->at[i].total = lines->at[i].self;
    uint32_t *cycle = graph_components(&(struct graph){
        (uint32_t)profile->frames.count, tree->metric->edges.at, tree->metric->edges.count});
    for (size_t i = 0; i < pieces->call_lines.count; i++) {
        const struct site *site = &profile->divisions.sites.at[pieces->call_lines.at[i].site];
        if ((!chosen || chosen[site->frame]) && pieces->call_lines.at[i].total)
            VEC_PUSH(*lines, (struct line_cost){.function = site->frame,
                                                .file = site->file,
                                                .line = site->line,
                                                .estimated = cycle[site->frame] ==
                                                             cycle[pieces->call_lines.at[i].callee],
                                                .total = pieces->call_lines.at[i].total});
    }
    free(cycle);
    VEC_SORT(*lines, compare_places);

    uint32_t *node_of = xcalloc(profile->frames.count, sizeof *node_of);
    FOR_CHILDREN(node, &profile->nodes, ROOT)
        node_of[profile->nodes.frame[node]] = node;
    size_t kept = 0;
    for (size_t i = 0; i < lines->count; i++) {
        struct line_cost part = lines->at[i];
        if (!kept || compare_places(&lines->at[kept - 1], &part) != 0) {
            lines->at[kept] = part;
            lines->at[kept].self = lines->at[kept].total = 0;
            kept++;
        }
        struct line_cost *line = &lines->at[kept - 1];
        uint32_t node = node_of[line->function];
        int64_t room = MAX(tree->metric->costs.total[node] - line->total, 0);
        line->estimated |= part.estimated || part.total > room ||
                           (part.total > part.self && profile->nodes.flags[node] & NODE_ESTIMATED);
        line->self += part.self;
        line->total += MIN(part.total, room);
    }
    lines->count = kept;
    free(node_of);
}

line_list lines_of(const struct tree *tree, const bool *chosen)
{
    line_list lines = {0};
    function_list functions = functions_of(tree);
    for (size_t i = 0; i < functions.count; i++) {
        const struct function *function = &functions.at[i];
        const struct site *site = tree_site(tree, function->frame);
        uint32_t original = frames_original(&tree->study->frames, function->frame);
        if (!chosen || chosen[original])
            VEC_PUSH(lines, (struct line_cost){.function = original,
                                               .thread = tree_frame(tree, function->frame)->thread,
                                               .file = site ? site->file
                                                            : tree_frame(tree, original)->file,
                                               .line = site ? site->line : 0,
                                               .self = function->cost.self,
                                               .total = function->cost.total});
    }
    free(functions.at);
    if (tree->metric->fidelity == FIDELITY_ESTIMATED && !tree->filter.threads &&
        !filter_divides_nodes(&tree->filter))
        add_call_lines(&lines, tree, chosen);
    else
        VEC_SORT(lines, compare_places);
    return lines;
}

static int compare_costs(const void *left, const void *right, void *frame_table)
{
    const struct line_cost *a = left, *b = right;
    const struct frame *frames = frame_table;
    int sign = COMPARE(b->total, a->total);
    sign = sign ? sign : COMPARE(b->self, a->self);
    sign = sign ? sign : frame_compare(&frames[a->function], &frames[b->function]);
    sign = sign ? sign : frame_compare(&frames[a->thread], &frames[b->thread]);
    return sign ? sign : compare_places(a, b);
}

void lines_sort_by_cost(line_list *lines, const struct tree *tree)
{
    if (lines->count)
        qsort_r(lines->at, lines->count, sizeof *lines->at, compare_costs, tree_frames(tree));
}

static bool is_at(const struct site *site, const struct line_cost *line)
{
    return site && site->line == line->line && strcmp(site->file, line->file) == 0;
}

function_list line_callees(const struct tree *tree, const struct line_cost *line)
{
    const struct frame_table *frames = &tree->study->frames;
    const struct nodes *nodes = &tree->nodes;
    const struct pieces *pieces = &tree->metric->pieces;
    int64_t *totals = xcalloc(frames->count, sizeof *totals);
    uint32_t *covered_to = xcalloc(frames->count, sizeof *covered_to);
    for (uint32_t node = 1; node < nodes->count; node++) {
        uint32_t caller = nodes->frame[nodes->parent[node]],
                 callee = frames_original(frames, nodes->frame[node]);
        if (frames->at[caller].original == line->function && node > covered_to[callee] &&
            is_at(tree_site(tree, caller), line)) {
            totals[callee] += tree->costs.total[node];
            covered_to[callee] = nodes->last[node];
        }
    }
    for (size_t i = 0; line->total != UNKNOWN && i < pieces->call_lines.count; i++) {
        const struct call_line *call = &pieces->call_lines.at[i];
        const struct site *site = &tree->profile->divisions.sites.at[call->site];
        if (site->frame == line->function && is_at(site, line))
            totals[call->callee] += MIN(call->total, line->total - totals[call->callee]);
    }
    function_list callees = {0};
    for (uint32_t frame = 0; frame < frames->count; frame++)
        if (totals[frame])
            VEC_PUSH(callees,
                     (struct function){.frame = frame, .cost = {UNKNOWN, totals[frame], UNKNOWN}});
    functions_sort(&callees, tree, BY_TOTAL, 0);
    free(covered_to);
    free(totals);
    return callees;
}
