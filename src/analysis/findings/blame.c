/* From a part of a metric's cost to the function, line and label that answer for it. */
#include "src/analysis/findings/finder.h"
#include "src/model/metric_names.h"

#define WORTH_NAMING 0.2 /* of a function's cost, for one line */
#define NEARLY_ALL 0.9

bool scope_open(struct scope *scope, const struct finder *finder, const struct metric *metric)
{
    const struct tree *shown = finder->tree;
    struct selection selection = *finder->selection;
    selection.metric = metric->name;
    selection.by_label = NULL;
    *scope = (struct scope){.tree = metric == shown->metric ? shown : NULL};
    bool will_do = scope->tree &&
                   (shown->node_of || !(metric->pieces.list.count || metric->pieces.slow.count));
    if (!fidelity_is_one_level(metric->fidelity) && !will_do &&
        selection_apply(&selection, shown->study, TREE_WITH_PIECES, &scope->selected,
                        &(struct diag){0}))
        scope->tree = scope->selected.tree;
    if (!scope->tree || (scope->tree->metric != shown->metric && !tree_total(scope->tree))) {
        selected_free(&scope->selected);
        return false;
    }
    scope->stacks = stacks_of(scope->tree);
    scope->answering = answering_nodes(scope->tree);
    return true;
}

bool scope_open_named(struct scope *scope, const struct finder *finder, const char *name)
{
    const struct profile *profile = finder->tree->profile;
    uint32_t id = profile_metric_named(profile, name);
    const struct metric *shown = finder->tree->metric;
    return id != NO_ID &&
           (shown == &profile->metrics.at[profile->primary] || shown == &profile->metrics.at[id]) &&
           scope_open(scope, finder, &profile->metrics.at[id]);
}

void scope_close(struct scope *scope)
{
    free(scope->stacks);
    free(scope->answering);
    selected_free(&scope->selected);
}

/* The node that has the piece, or NO_ID if it is not in the part. */
static uint32_t node_in(struct part part, const struct piece *piece)
{
    uint32_t node =
        !part.sets || part.sets[piece->labels] ? tree_node_of(part.scope->tree, piece) : NO_ID;
    return node != NO_ID && (!part.nodes || part.nodes[node]) ? node : NO_ID;
}

int64_t *part_by_node(struct part part)
{
    const struct tree *tree = part.scope->tree;
    const struct pieces *pieces = &tree->metric->pieces;
    int64_t *costs = xcalloc(tree->nodes.count, sizeof *costs);
    for (uint32_t node = 1; !part.sets && node < tree->nodes.count; node++)
        if (!part.nodes || part.nodes[node])
            costs[node] = tree->costs.self[node];
    for (size_t i = 0; part.sets && i < pieces->list.count; i++) {
        uint32_t node = node_in(part, &pieces->list.at[i]);
        if (node != NO_ID)
            costs[node] += pieces->list.at[i].self;
    }
    return costs;
}

bool *nodes_that(const struct scope *scope, enum activity activity)
{
    bool *nodes = xmalloc(scope->tree->nodes.count, sizeof *nodes);
    for (uint32_t node = 0; node < scope->tree->nodes.count; node++)
        nodes[node] = scope->stacks[node].activity == activity;
    return nodes;
}

bool *busy_nodes(const struct scope *scope)
{
    bool *busy = nodes_that(scope, ACTIVITY_IDLE);
    for (uint32_t node = 1; node < scope->tree->nodes.count; node++)
        busy[node] = !busy[node];
    return busy;
}

struct blame blame_for(struct part part)
{
    const struct tree *tree = part.scope->tree;
    int64_t *by_node = part_by_node(part),
            *by_frame = xcalloc(tree_frame_count(tree), sizeof *by_frame);
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        by_frame[tree->nodes.frame[part.scope->answering[node]]] += by_node[node];
    struct blame blame = {.frame = NO_ID};
    for (uint32_t frame = ROOT_FRAME + 1; frame < tree_frame_count(tree); frame++)
        if (by_frame[frame] > blame.cost ||
            (blame.cost && by_frame[frame] == blame.cost &&
             frame_compare(tree_frame(tree, frame), tree_frame(tree, blame.frame)) < 0))
            blame = (struct blame){.frame = frame, .cost = by_frame[frame]};
    bool *its = xcalloc(tree->nodes.count, sizeof *its);
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        its[node] = by_node[node] && tree->nodes.frame[part.scope->answering[node]] == blame.frame;
    blame_line(&blame, (struct part){part.scope, its, part.sets}, NO_ID);
    free(its);
    free(by_frame);
    free(by_node);
    return blame;
}

static void sum_sites(const struct blame *blame, struct part part, int64_t *by_site)
{
    const struct profile *profile = part.scope->tree->profile;
    const struct divisions *divisions = &profile->divisions;
    const struct pieces *pieces = &part.scope->tree->metric->pieces;
    uint32_t *site_of = xmalloc(divisions->trails.count, sizeof *site_of);
    site_of[ROOT] = NO_ID;
    for (size_t i = 1; i < divisions->trails.count; i++) {
        struct trail trail = divisions->trails.at[i];
        site_of[i] =
            profile->nodes.frame[trail.node] == blame->frame ? trail.site : site_of[trail.parent];
    }
    for (const struct piece *piece = pieces->list.at; piece < pieces->list.at + pieces->list.count;
         piece++)
        if (site_of[piece->trail] != NO_ID &&
            (!part.scope->tree->node_of || node_in(part, piece) != NO_ID))
            by_site[site_of[piece->trail]] += piece->self;
    free(site_of);
}

static bool is_inlined_library(const struct tree *tree, const struct site *site)
{
    return !str_is(frame_source(tree_frame(tree, site->frame)), site->file) &&
           tree_owner(tree, site->frame) == OWNER_USER && file_is_foreign(site->file);
}

void blame_line(struct blame *blame, struct part part, uint32_t callee)
{
    const struct tree *tree = part.scope->tree;
    const struct divisions *divisions = &tree->profile->divisions;
    const struct pieces *pieces = &tree->metric->pieces;
    if (!divisions->trails.count || !(tree->node_of || tree_follows_graph(tree)))
        return;
    int64_t *by_site = xcalloc(divisions->sites.count, sizeof *by_site);
    if (tree->node_of || callee == NO_ID)
        sum_sites(blame, part, by_site);
    for (size_t i = 0; i < pieces->call_lines.count; i++)
        if (pieces->call_lines.at[i].callee == callee)
            by_site[pieces->call_lines.at[i].site] += pieces->call_lines.at[i].total;
    for (size_t i = 0; i < divisions->sites.count; i++) {
        const struct site *site = &divisions->sites.at[i];
        if (site->frame == blame->frame && fraction_of(by_site[i], blame->cost) >= WORTH_NAMING &&
            (!blame->site || by_site[i] > blame->site_cost ||
             (by_site[i] == blame->site_cost && site->line < blame->site->line)) &&
            !is_inlined_library(tree, site)) {
            blame->site = site;
            blame->site_cost = by_site[i];
        }
    }
    free(by_site);
}

void blame_start(struct blame *blame, const struct profile *profile)
{
    if (blame->site || strcmp(profile->format, "cpuprofile") != 0)
        return;
    for (size_t i = 0; i < profile->divisions.sites.count; i++) {
        const struct site *site = &profile->divisions.sites.at[i];
        if (site->frame == blame->frame && (!blame->site || site->line < blame->site->line))
            *blame = (struct blame){blame->frame, blame->cost, site, blame->cost, true};
    }
}

const char *blame_place(struct finder *finder, const struct blame *blame, const char *preposition)
{
    if (!blame->site)
        return "";
    const char *file = blame->site->file, *slash = strrchr(file, '/');
    double part = fraction_of(blame->site_cost, blame->cost);
    return finder_text(
        finder, ", %s%s %s%s%u%s",
        part < NEARLY_ALL ? finder_text(finder, "%.0f%% of it ", 100 * part) : "", preposition,
        slash ? slash + 1 : file, *file ? ":" : "line ", blame->site->line,
        blame->is_start || profile_states(finder->tree->profile, ONLY_FIRST_LINES) ? " or below"
                                                                                   : "");
}

void finding_point_at(struct finding *finding, const struct scope *scope, const struct blame *blame)
{
    finding->metric = scope->tree->metric;
    if (blame->site) {
        finding->file = *blame->site->file ? blame->site->file : NULL;
        finding->line = blame->site->line;
        finding->line_is_start = blame->is_start;
    }
}

static int compare_labels(const void *left, const void *right, void *label_table)
{
    const struct ranked_label *a = left, *b = right;
    const struct label *labels = label_table;
    return a->cost != b->cost ? COMPARE(b->cost, a->cost)
                              : strcmp(labels[a->label].value, labels[b->label].value);
}

struct ranking rank_labels(struct part part, const char *key)
{
    const struct tree *tree = part.scope->tree;
    const struct divisions *divisions = &tree->profile->divisions;
    const struct pieces *pieces = &tree->metric->pieces;
    uint32_t *label_of = labels_by_set(divisions, key);
    int64_t *costs = xcalloc(divisions->labels.count, sizeof *costs);
    for (size_t i = 0; tree->node_of && i < pieces->list.count; i++) {
        const struct piece *piece = &pieces->list.at[i];
        if (label_of[piece->labels] != NO_ID && node_in(part, piece) != NO_ID)
            costs[label_of[piece->labels]] += piece->self;
    }
    struct ranking ranking = {0};
    for (uint32_t label = 0; label < divisions->labels.count; label++)
        if (costs[label])
            VEC_PUSH(ranking.values, (struct ranked_label){label, costs[label]});
    if (ranking.values.count)
        qsort_r(ranking.values.at, ranking.values.count, sizeof *ranking.values.at, compare_labels,
                divisions->labels.at);
    free(costs);
    free(label_of);
    return ranking;
}

bool *sets_with(const struct divisions *divisions, uint32_t label)
{
    uint32_t *label_of = labels_by_set(divisions, divisions->labels.at[label].key);
    bool *sets = xmalloc(divisions->sets.count, sizeof *sets);
    for (size_t set = 0; set < divisions->sets.count; set++)
        sets[set] = label_of[set] == label;
    free(label_of);
    return sets;
}
