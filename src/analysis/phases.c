/*
 * Each moment is a mix of kinds of work. The stretch whose mix differs most from the rest of its
 * phase is cut out, again and again, for as long as the difference is large and stands clear of
 * the changes from one moment to the next. So work that alternates quickly is one phase.
 *
 * Work that is spread over many small functions of a library hides in the noise of each. So where
 * no cut is found, the kinds are also taken as the user's functions that answer for them.
 */
#include "src/analysis/phases.h"

#include <math.h>

#include "src/analysis/ownership.h"
#include "src/analysis/stacks.h"
#include "src/analysis/timeline.h"

enum { MOST_COLUMNS = 256, FEWEST_COLUMNS = 16, KINDS = 32, MOST_PHASES = 12 };

#define KIND_SHARE 0.005   /* of the total, for a function's work to be a kind of its own */
#define DIFFERENT 0.3      /* of the two mixes, is not in the other */
#define CLEAR_OF_NOISE 25  /* times the variance between the columns of a phase */
#define SHIFTED_SHARE 0.01 /* of the total, must be of another kind than the rest would give */
#define SHIFTED_SAMPLES 10 /* likewise */
#define NAMING_SHARE 0.25  /* of a phase, for a function that is particular to it to name it */
#define LULL 0.05          /* of the busiest phase's cost a second, and of the total */
#define NEARLY 0.97
#define OWN_WILL_DO 0.8 /* of the best contrast, for a function of the user's to be preferred */

struct moments {
    struct timeline *timeline;
    double (*before)[KINDS]; /* by edge: the cost of each kind up to there */
    double *time_before, *squares_before;
    double least_shift;
    const struct moments *coarser; /* or NULL */
};

/* Columns first..end - 1, and the best cut in them; its `gain` is 0 if there is none. */
struct stretch {
    uint32_t first, end;
    uint32_t cut_first, cut_end;
    double gain;
};

/* By node: a kind for each of the functions that have most cost once the small ones are hidden. */
static uint32_t *find_kinds(const struct tree *tree, const function_list *functions, bool only_own)
{
    const struct nodes *nodes = &tree->nodes;
    bool *large = xcalloc(tree_frame_count(tree), sizeof *large);
    int64_t *cost = xcalloc(tree_frame_count(tree), sizeof *cost);
    uint32_t *kinds = xcalloc(nodes->count, sizeof *kinds);
    for (size_t i = 0; i < functions->count; i++)
        large[functions->at[i].frame] =
            (!only_own || tree_owner(tree, functions->at[i].frame) == OWNER_USER) &&
            fraction_of(functions->at[i].cost.total, tree_total(tree)) >= KIND_SHARE;
    for (uint32_t node = 1; node < nodes->count; node++) {
        kinds[node] = large[nodes->frame[node]] ? nodes->frame[node] : kinds[nodes->parent[node]];
        cost[kinds[node]] += tree->costs.self[node];
    }
    function_list ranked = {0};
    for (uint32_t frame = ROOT_FRAME + 1; frame < tree_frame_count(tree); frame++)
        if (cost[frame])
            VEC_PUSH(ranked, (struct function){.frame = frame, .cost.self = cost[frame]});
    functions_sort(&ranked, tree, BY_SELF, KINDS - 1);
    uint8_t *kind_of = xcalloc(tree_frame_count(tree), sizeof *kind_of);
    for (size_t i = 0; i < MIN(ranked.count, KINDS - 1); i++)
        kind_of[ranked.at[i].frame] = (uint8_t)(i + 1);
    for (uint32_t node = 1; node < nodes->count; node++)
        kinds[node] =
            kind_of[nodes->frame[node]] ? kind_of[nodes->frame[node]] : kinds[nodes->parent[node]];
    free(kind_of);
    free(ranked.at);
    free(cost);
    free(large);
    return kinds;
}

/* What one sample is worth; where there are none, one call, or else one piece. */
static double grain_of(const struct tree *tree)
{
    const struct metric *metric = tree->metric;
    double count = 0;
    if (metric->samples != NO_ID)
        count = (double)tree->profile->metrics.at[metric->samples].costs.total[ROOT];
    else if (!metric->costs.calls)
        count = (double)metric->pieces.list.count;
    else
        for (uint32_t node = 1; node < tree->profile->nodes.count; node++)
            count += 2 * (double)metric->costs.calls[node]; /* it parts its caller's time */
    return (double)metric->costs.total[ROOT] / fmax(count, 1);
}

static struct timeline *columns_of(const struct tree *tree, double grain)
{
    double grains = grain > 0 ? (double)tree_total(tree) / grain : 0;
    return timeline_new(
        tree, grain > 0 ? (size_t)fmin(fmax(grains / 2, FEWEST_COLUMNS), MOST_COLUMNS) : 1);
}

static bool has_foreign_cost(const struct tree *tree, const function_list *functions)
{
    for (size_t i = 0; i < functions->count; i++)
        if (functions->at[i].cost.self && tree_owner(tree, functions->at[i].frame) != OWNER_USER)
            return true;
    return false;
}

/* Takes `kinds`. */
static struct moments gather(struct timeline *timeline, uint32_t *kinds, double grain)
{
    double total = (double)tree_total(timeline->tree);
    size_t count = timeline->count;
    struct moments all = {timeline,
                          xcalloc(count + 1, sizeof *all.before),
                          xcalloc(count + 1, sizeof(double)),
                          xcalloc(count + 1, sizeof(double)),
                          fmax(SHIFTED_SHARE * total, SHIFTED_SAMPLES * grain),
                          NULL};
    int64_t *costs = timeline_by_node(timeline, kinds, KINDS);
    for (uint32_t column = 0; column < count; column++) {
        struct window window = timeline_window(timeline, column, column + 1);
        double time = (double)(window.until - window.from), squares = 0;
        for (size_t kind = 0; kind < KINDS; kind++) {
            double cost = (double)costs[kind * count + column];
            all.before[column + 1][kind] = all.before[column][kind] + cost;
            squares += cost * cost / time;
        }
        all.time_before[column + 1] = all.time_before[column] + time;
        all.squares_before[column + 1] = all.squares_before[column] + squares;
    }
    free(costs);
    free(kinds);
    return all;
}

static void moments_free(struct moments *all)
{
    free(all->before);
    free(all->time_before);
    free(all->squares_before);
}

/* How much of the stretch's variance goes when first..end is told apart, if that is a phase. */
static double gain_of(const struct moments *all, struct stretch whole, uint32_t first, uint32_t end)
{
    double inside = all->time_before[end] - all->time_before[first];
    double outside = all->time_before[whole.end] - all->time_before[whole.first] - inside;
    double squared = 0, apart = 0, both = 0, explained = 0;
    if (!(inside > 0 && outside > 0))
        return 0;
    for (size_t kind = 0; kind < KINDS; kind++) {
        double cost = all->before[end][kind] - all->before[first][kind];
        double rest = all->before[whole.end][kind] - all->before[whole.first][kind] - cost;
        double rate = cost / inside, usual = rest / outside;
        squared += (rate - usual) * (rate - usual);
        apart += fabs(rate - usual);
        both += rate + usual;
        explained += cost * rate + rest * usual;
    }
    double gain = squared * inside * outside / (inside + outside);
    double noise = (all->squares_before[whole.end] - all->squares_before[whole.first] - explained) /
                   fmax(whole.end - whole.first - 2, 1);
    bool counts = apart >= DIFFERENT * both && apart * fmin(inside, outside) >= all->least_shift &&
                  gain >= CLEAR_OF_NOISE * noise;
    return counts ? gain : 0;
}

static struct stretch examine(const struct moments *all, uint32_t first, uint32_t end)
{
    struct stretch best = {.first = first, .end = end};
    for (; all && !(best.gain > 0); all = all->coarser) {
        for (uint32_t from = first + 1; from < end; from++) {
            for (uint32_t until = from + 1; until <= end; until++) {
                double gain = gain_of(all, best, from, until);
                if (gain > best.gain)
                    best = (struct stretch){first, end, from, until, gain};
            }
        }
    }
    return best;
}

/* Returns how many stretches there are, in order. */
static size_t divide(const struct moments *all, struct stretch stretches[MOST_PHASES])
{
    size_t count = 1;
    stretches[0] = examine(all, 0, all->timeline->count);
    while (count + 2 <= MOST_PHASES) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++)
            best = stretches[i].gain > stretches[best].gain ? i : best;
        struct stretch old = stretches[best];
        if (!(old.gain > 0))
            break;
        size_t added = old.cut_end < old.end ? 2 : 1;
        memmove(&stretches[best + added], &stretches[best], (count - best) * sizeof old);
        stretches[best] = examine(all, old.first, old.cut_first);
        stretches[best + 1] = examine(all, old.cut_first, old.cut_end);
        if (added == 2)
            stretches[best + 2] = examine(all, old.cut_end, old.end);
        count += added;
    }
    return count;
}

static bool is_sliver(const struct moments *all, struct stretch stretch)
{
    double cost = 0, time = all->time_before[stretch.end] - all->time_before[stretch.first];
    for (size_t kind = 0; kind < KINDS; kind++)
        cost += all->before[stretch.end][kind] - all->before[stretch.first][kind];
    return cost < all->least_shift / 2 &&
           time < SHIFTED_SHARE * all->time_before[all->timeline->count];
}

/* A cut can leave a little beside it, which goes to its neighbour. Returns how many stay. */
static size_t absorb_slivers(const struct moments *all, struct stretch *stretches, size_t count)
{
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (is_sliver(all, stretches[i]) || is_sliver(all, stretches[kept - 1]))
            stretches[kept - 1].end = stretches[i].end;
        else
            stretches[kept++] = stretches[i];
    }
    return kept;
}

/* The functions of one stretch, from a tree of the same nodes that has only its costs. */
static function_list functions_within(const struct timeline *timeline, struct stretch stretch,
                                      int64_t *total)
{
    struct tree part = *timeline->tree;
    const struct pieces *pieces = &part.metric->pieces;
    part.costs = (struct costs){.self = xcalloc(part.nodes.count, sizeof(int64_t)),
                                .total = xcalloc(part.nodes.count, sizeof(int64_t))};
    for (size_t i = 0; i < pieces->list.count; i++) {
        uint32_t column = timeline->column_of[pieces->list.at[i].bin];
        uint32_t node = column >= stretch.first && column < stretch.end
                            ? tree_node_of(&part, &pieces->list.at[i])
                            : NO_ID;
        if (node != NO_ID)
            part.costs.self[node] += pieces->list.at[i].self;
    }
    for (uint32_t node = part.nodes.count - 1; node > ROOT; node--)
        part.costs.total[part.nodes.parent[node]] += part.costs.total[node] +=
            part.costs.self[node];
    *total = tree_total(&part);
    function_list functions = functions_of(&part);
    costs_free(&part.costs);
    return functions;
}

/* Of the functions that mark a phase about equally, the outermost is where it was started. */
static void name_by_contrast(struct phase *phase, const struct tree *tree,
                             const function_list *within, const int64_t *totals)
{
    double *contrast = xcalloc(tree_frame_count(tree), sizeof *contrast), best = 0;
    for (size_t i = 0; i < within->count; i++) {
        const struct function *function = &within->at[i];
        double here = fraction_of(function->cost.total, phase->total);
        double elsewhere = fraction_of(totals[function->frame] - function->cost.total,
                                       tree_total(tree) - phase->total);
        if (here >= NAMING_SHARE && here >= 2 * elsewhere && phase->total < tree_total(tree))
            best = fmax(best, contrast[function->frame] = here - elsewhere);
    }
    double best_own = 0;
    for (size_t i = 0; best > 0 && i < within->count; i++)
        if (contrast[within->at[i].frame] >= OWN_WILL_DO * best &&
            tree_owner(tree, within->at[i].frame) == OWNER_USER)
            best_own = fmax(best_own, contrast[within->at[i].frame]);
    for (size_t i = 0; best_own > 0 && i < within->count; i++)
        contrast[within->at[i].frame] *= tree_owner(tree, within->at[i].frame) == OWNER_USER;
    best = best_own > 0 ? best_own : best;
    uint32_t heaviest = ROOT;
    for (uint32_t node = 1; best > 0 && node < tree->nodes.count; node++) {
        if (contrast[tree->nodes.frame[node]] < NEARLY * best)
            continue;
        if (heaviest == ROOT || tree->costs.total[node] > tree->costs.total[heaviest])
            heaviest = node;
        node = tree->nodes.last[node];
    }
    for (size_t i = 0; heaviest != ROOT && i < within->count; i++)
        if (within->at[i].frame == tree->nodes.frame[heaviest])
            *phase = (struct phase){phase->window, phase->total, within->at[i].frame,
                                    within->at[i].cost.total, true};
    free(contrast);
}

/* What little they have is often only the edge of a neighbour. */
static void leave_lulls_unnamed(struct phases *phases, int64_t total)
{
    double busiest = 0;
    for (size_t i = 0; i < phases->list.count; i++)
        busiest = fmax(busiest, phase_rate(&phases->list.at[i]));
    for (struct phase *phase = phases->list.at; phase <= &VEC_LAST(phases->list); phase++)
        if (phase_rate(phase) < LULL * busiest && fraction_of(phase->total, total) < LULL)
            *phase = (struct phase){.window = phase->window, .total = phase->total};
}

struct phases phases_of(const struct tree *tree, const function_list *functions)
{
    double grain = grain_of(tree);
    struct moments all = gather(columns_of(tree, grain), find_kinds(tree, functions, false), grain),
                   own = {0};
    if (has_foreign_cost(tree, functions)) {
        own = gather(all.timeline, find_kinds(tree, functions, true), grain);
        all.coarser = &own;
    }
    struct stretch stretches[MOST_PHASES];
    size_t count = absorb_slivers(&all, stretches, divide(&all, stretches));
    int64_t *totals = xcalloc(tree_frame_count(tree), sizeof *totals);
    for (size_t i = 0; i < functions->count; i++)
        totals[functions->at[i].frame] = functions->at[i].cost.total;
    struct phases phases = {.step = all.timeline->step};
    for (size_t i = 0; i < count; i++) {
        struct phase phase = {
            .window = timeline_window(all.timeline, stretches[i].first, stretches[i].end)};
        function_list within = functions_within(all.timeline, stretches[i], &phase.total);
        functions_sort(&within, tree, BY_SELF, 1);
        if (phase.total) {
            phase.frame = within.at[0].frame;
            phase.cost = within.at[0].cost.self;
            name_by_contrast(&phase, tree, &within, totals);
        }
        VEC_PUSH(phases.list, phase);
        free(within.at);
    }
    leave_lulls_unnamed(&phases, tree_total(tree));
    free(totals);
    moments_free(&all);
    moments_free(&own);
    timeline_free(all.timeline);
    return phases;
}
