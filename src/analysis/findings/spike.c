/* spike: a function that takes over for a while, between stretches of the usual work. */
#include "src/analysis/findings/finder.h"
#include "src/analysis/phases.h"

#define TAKES_OVER 0.6 /* of the cost in its phase */
#define SMALL 0.35     /* of the total, and of the time */
#define CONFINED 0.6   /* of its cost is in its phases */
#define BUSY 0.5       /* times the mean cost a second; in a lull, anything takes over */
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

static void report_spike(struct finder *finder, const struct phase *phase, size_t times,
                         int64_t total)
{
    struct blame blame = {.frame = phase->frame, .cost = total};
    blame_line(&blame, (struct part){&finder->shown, NULL, NULL}, NO_ID);
    double within = fraction_of(phase->cost, phase->total);
    struct finding *finding = finder_add(
        finder, "spike", phase->frame, (within + share(finder, total)) / 2,
        xformat("%s takes %.0f%% for %s from %s on%s, though only %s of %s%s.",
                name_of(finder, phase->frame), 100 * within,
                format_value(phase->window.until - phase->window.from, UNIT_NS).text,
                format_value(phase->window.from, UNIT_NS).text,
                times > 1 ? finder_text(finder, ", the largest of %zu such bursts", times) : "",
                format_percent(share(finder, total)).text, whole_name(finder),
                blame_place(finder, &blame, "at")));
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
        fraction_of(phase->cost, phase->total) >= TAKES_OVER && share(finder, total) <= SMALL &&
        fraction_of(time, whole.until - whole.from) <= SMALL &&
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
