#include "src/analysis/growth.h"

/* A clock moves every function a little. A simulation, or a made-up trace, leaves some alone. */
static bool all_functions_moved(const struct diff *diff)
{
    enum { FEWEST_MOVED = 5 };
    size_t moved = 0;
    double unmoved = 0;
    for (const struct change *change = diff->changes.at;
         change < diff->changes.at + diff->changes.count; change++) {
        moved += change->amount && change->present[AFTER] && change->present[BEFORE];
        unmoved += change->amount ? 0 : fraction_of(change->costs[AFTER].self, diff->totals[AFTER]);
    }
    return moved >= FEWEST_MOVED && unmoved < 0.01;
}

bool runs_are_steady(const struct diff *diff)
{
    const struct pairing *pairing = &diff->pairing;
    bool may_vary = false, totals_differ = false;
    for (const struct paired_run *run = pairing->runs; run < pairing->runs + pairing->count;
         run++) {
        if (metric_is_sampled(run->tree->metric))
            return false;
        may_vary |= metric_may_vary(run->tree->metric);
        totals_differ |= run > pairing->runs && run->side == run[-1].side &&
                         tree_total(run->tree) != tree_total(run[-1].tree);
    }
    return !may_vary ||
           !(pairing_has_several_runs(pairing) ? totals_differ : all_functions_moved(diff));
}

struct cost *costs_by_run(const struct pairing *pairing)
{
    struct cost *costs = xcalloc(tree_frame_count(pairing->tree) * pairing->count, sizeof *costs);
    for (size_t run = 0; run < pairing->count; run++) {
        function_list functions = functions_of(pairing->runs[run].tree);
        for (const struct function *function = functions.at;
             function < functions.at + functions.count; function++) {
            struct cost *cost =
                &costs[pairing->runs[run].frames[function->frame] * pairing->count + run];
            cost->self += MIN(function->cost.self, INT64_MAX - cost->self);
            cost->total += MIN(MAX(function->cost.total, 0), INT64_MAX - cost->total);
            cost->calls += MIN(MAX(function->cost.calls, 0), INT64_MAX - cost->calls);
        }
        free(functions.at);
    }
    return costs;
}

double *grains_by_run(const struct pairing *pairing)
{
    double *grains = xmalloc(pairing->count, sizeof *grains);
    for (size_t i = 0; i < pairing->count; i++)
        grains[i] = grain_of(pairing->runs[i].tree, pairing->runs[i].samples);
    return grains;
}

static struct growth try_scale(enum effect_scale scale, const struct reading *readings,
                               const size_t counts[SIDE_COUNT], double risk, double margin)
{
    struct effect effect = effect_of(scale, readings, counts);
    int sign = COMPARE(effect.means[AFTER].part, effect.means[BEFORE].part);
    return (struct growth){effect, risk,
                           (scale != SCALE_OF_REST || effect_has_rest(&effect)) &&
                               effect_is_real(&effect, risk) &&
                               sign * effect_change(&effect) > margin};
}

struct growth growth_of(const struct reading *readings, const size_t counts[SIDE_COUNT],
                        bool steady, double risk, double margin)
{
    if (steady)
        return try_scale(SCALE_PLAIN, readings, counts, risk, margin);
    double of_total = risk * RISK_OF_TOTAL / RISK_OF_ANY;
    struct growth growth = try_scale(SCALE_OF_REST, readings, counts, risk - of_total, margin);
    return growth.is_real ? growth : try_scale(SCALE_RATIO, readings, counts, of_total, margin);
}
