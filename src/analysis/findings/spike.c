/* spike: a function that takes over for a while, between stretches of the usual work. */
#include "src/analysis/findings/finder.h"
#include "src/analysis/phases.h"

#define TAKES_OVER 0.6 /* of the cost in its phase */
#define JOINS_IN 0.4   /* likewise, if it is notable in the total: other threads may carry on */
#define SMALL 0.35     /* of the total, and of the time */
#define CONFINED 0.6   /* of its cost is in its phases */
#define BUSY 0.5       /* times the mean cost a second; in a lull, anything takes over */
#define NEARLY_ALL 0.99
#define SHORTEST_NS 50000000
#define SHORTEST_RUN_NS 2000000000 /* a shorter one is all stages, with no usual work */

/* Between two different stages, it is just the next stage. */
static bool interrupts(const struct phases *phases, size_t at)
{
    uint32_t frame = phases->list.at[at].frame;
    for (size_t before = 0; before < at; before++)
        for (size_t after = at + 1; after < phases->list.count; after++) {
            const struct phase *a = &phases->list.at[before], *b = &phases->list.at[after];
            if (a->frame != ROOT_FRAME && b->frame != ROOT_FRAME && a->frame != frame &&
                b->frame != frame && (a->frame == b->frame || (!a->particular && !b->particular)))
                return true;
        }
    return false;
}

static int64_t total_of(const struct finder *finder, uint32_t frame)
{
    for (size_t i = 0; i < finder->functions->count; i++)
        if (finder->functions->at[i].frame == frame)
            return finder->functions->at[i].cost.total;
    return 0;
}

/* Who answers for most of a function's total. */
static struct blame blame_below(const struct scope *scope, uint32_t frame)
{
    const struct nodes *nodes = &scope->tree->nodes;
    bool *below = xcalloc(nodes->count, sizeof *below);
    for (uint32_t node = 1; node < nodes->count; node++)
        below[node] = nodes->frame[node] == frame || below[nodes->parent[node]];
    struct blame blame = blame_for((struct part){scope, below, NULL});
    free(below);
    return blame;
}

/* The function of another's on which this one spends more than `least`, or NO_ID. */
static uint32_t main_callee(const struct scope *scope, const struct blame *blame, int64_t least)
{
    const struct nodes *nodes = &scope->tree->nodes;
    double *costs = xcalloc(tree_frame_count(scope->tree), sizeof *costs);
    uint32_t found = NO_ID;
    for (uint32_t node = 1; node < nodes->count && found == NO_ID; node++) {
        uint32_t frame = nodes->frame[node];
        if (nodes->frame[nodes->parent[node]] == blame->frame && scope->answering[node] != node)
            costs[frame] += (double)scope->tree->costs.total[node];
        found = costs[frame] > (double)least ? frame : NO_ID;
    }
    free(costs);
    return found;
}

/* A timer's or a thread's closure only starts the function that the user knows the work by. */
static uint32_t past_closures(const struct finder *finder, uint32_t frame, int64_t total)
{
    static const char *const marks[] = {"lambda", ".func", "{{closure}}", "anonymous"};
    const struct tree *tree = finder->shown.tree;
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        if (tree->nodes.frame[tree->nodes.parent[node]] != frame ||
            tree_owner(tree, tree->nodes.frame[node]) != OWNER_USER ||
            fraction_of(tree->costs.total[node], total) < NEARLY_ALL ||
            fraction_of(total, total_of(finder, tree->nodes.frame[node])) < NEARLY_ALL)
            continue;
        for (size_t i = 0; i < COUNT_OF(marks); i++)
            if (strstr(tree_frame(tree, frame)->name, marks[i]))
                return tree->nodes.frame[node];
    }
    return frame;
}

/* " Most of that is in Cart.add calling List.contains, at Cart.java:9.", or "". */
static const char *describe_cause(struct finder *finder, uint32_t frame, int64_t total)
{
    struct blame inner = blame_below(&finder->shown, frame);
    if (inner.cost <= total / 2)
        return "";
    uint32_t callee = main_callee(&finder->shown, &inner, total / 2);
    if (inner.frame == frame)
        return callee == NO_ID
                   ? ""
                   : finder_text(finder, " Most of that is in %s.", name_of(finder, callee));
    return finder_text(finder, " Most of that is in %s%s%s%s.",
                       name_after(finder, inner.frame, frame), callee == NO_ID ? "" : " calling ",
                       callee == NO_ID ? "" : name_of(finder, callee),
                       blame_place(finder, &inner, "at"));
}

static void report_spike(struct finder *finder, const struct phase *phase, size_t times,
                         int64_t total)
{
    struct blame blame = {.frame = past_closures(finder, phase->frame, total)};
    blame.cost = total = total_of(finder, blame.frame);
    blame_line(&blame, (struct part){&finder->shown, NULL, NULL}, NO_ID);
    blame_start(&blame, finder->tree->profile);
    double within = fraction_of(phase->cost, phase->total);
    struct finding *finding = finder_add(
        finder, "spike", blame.frame, (within + share(finder, total)) / 2,
        xformat("%s takes %.0f%% for %s from %s on%s, though only %s of %s%s.%s",
                name_of(finder, blame.frame), 100 * within,
                format_value(phase->window.until - phase->window.from, UNIT_NS).text,
                format_value(phase->window.from, UNIT_NS).text,
                times > 1 ? finder_text(finder, ", the largest of %zu such bursts", times) : "",
                format_percent(share(finder, total)).text, whole_name(finder),
                blame_place(finder, &blame, "at"), describe_cause(finder, blame.frame, total)));
    finding_point_at(finding, &finder->shown, &blame);
    finding->window = phase->window;
}

static void examine(struct finder *finder, const struct phases *phases, size_t at)
{
    const struct tree *tree = finder->shown.tree;
    const struct phase *phase = &phases->list.at[at];
    struct window whole = {phases->list.at[0].window.from, VEC_LAST(phases->list).window.until};
    int64_t total = total_of(finder, phase->frame), in_bursts = 0, time = 0;
    size_t times = 0;
    for (const struct phase *other = phases->list.at; other <= &VEC_LAST(phases->list); other++) {
        if (other->frame != phase->frame || !other->particular)
            continue;
        if (other->cost > phase->cost || (other->cost == phase->cost && other < phase))
            return;
        times += other == phases->list.at || other[-1].frame != phase->frame;
        in_bursts += other->cost;
        time += other->window.until - other->window.from;
    }
    struct standing standing = tree_standing(tree, phase->frame);
    if (phase->particular && interrupts(phases, at) &&
        (standing.owner >= OWNER_LIBRARY || standing.activity == ACTIVITY_COLLECTS_GARBAGE) &&
        fraction_of(phase->cost, phase->total) >=
            (is_at_least(finder, total, NOTABLE_PERCENT) ? JOINS_IN : TAKES_OVER) &&
        share(finder, total) <= SMALL && fraction_of(time, whole.until - whole.from) <= SMALL &&
        fraction_of(in_bursts, total) >= CONFINED &&
        phase_rate(phase) >= BUSY * fraction_of(tree_total(tree), whole.until - whole.from) &&
        phase->window.until - phase->window.from >= SHORTEST_NS &&
        is_well_sampled(tree, phase->cost / 2))
        report_spike(finder, phase, times, total);
}

void find_spike(struct finder *finder)
{
    const struct tree *tree = finder->shown.tree;
    if (!tree->node_of || !tree->metric->pieces.timed || !tree_total(tree) ||
        finder->selection->by_label || finder->duration < SHORTEST_RUN_NS)
        return;
    struct phases phases = phases_of(tree, finder->functions);
    for (size_t at = 1; at + 1 < phases.list.count; at++)
        examine(finder, &phases, at);
    free(phases.list.at);
}
