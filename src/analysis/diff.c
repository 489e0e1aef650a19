#include "src/analysis/diff.h"

#include "src/model/metric_names.h"

#include <math.h>

enum { STANDARD_ERRORS = 3, MOST_PATHS = 3 };

#define MAIN_CAUSE 0.8L /* of the change */
#define PATH_SHARE 0.2  /* of the change, for a path to be named */

const char *cause_name(enum cause cause)
{
    static const char *const names[] = {"same",  "noise",    "new",  "gone",
                                        "calls", "per-call", "both", "cost"};
    return names[cause];
}

/* How far one side's figure may be from the truth. */
struct doubt {
    double samples, rounding;
};

/* A cost made of n samples has a standard error of cost / sqrt(n). */
static bool is_noise(const int64_t costs[SIDE_COUNT], const struct doubt doubts[SIDE_COUNT])
{
    double variance = 0, rounding = 0;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (doubts[side].samples > 0)
            variance += (double)costs[side] * (double)costs[side] / doubts[side].samples;
        rounding = fmax(rounding, doubts[side].rounding);
    }
    /* The margin covers the single precision in which rounding is kept. */
    return fabs((double)(costs[AFTER] - costs[BEFORE])) <=
           STANDARD_ERRORS * sqrt(variance) + rounding * (1 + 1e-6);
}

/* What is gathered for each frame of the pairing. */
struct tallied {
    struct change change;
    struct doubt self[SIDE_COUNT];
    double total_samples[SIDE_COUNT];
};

static void add_known(int64_t *sum, int64_t value, long double scale)
{
    if (value != UNKNOWN)
        *sum = llroundl(fminl((*sum == UNKNOWN ? 0 : *sum) + roundl(value * scale), INT64_MAX));
}

static void tally_run(struct tallied *rows, const struct diff *diff,
                      const struct paired_run *source)
{
    enum side side = source->side;
    const uint32_t *frames = source->frames;
    long double scale = side == BEFORE ? diff->scale : 1;
    function_list functions = functions_of(source->tree);
    for (size_t i = 0; i < functions.count; i++) {
        const struct function *function = &functions.at[i];
        struct tallied *row = &rows[frames[function->frame]];
        struct cost *cost = &row->change.costs[side];
        if (!row->change.present[side])
            *cost = (struct cost){0, UNKNOWN, UNKNOWN};
        row->change.present[side] = true;
        row->change.flags |= function->flags;
        add_known(&cost->self, function->cost.self, scale);
        add_known(&cost->total, function->cost.total, scale);
        add_known(&cost->calls, function->cost.calls, 1);
        row->self[side].rounding +=
            function->rounding * (double)scale / (double)diff->pairing.counts[side];
    }
    free(functions.at);
    functions = source->samples ? functions_of(source->samples) : (function_list){0};
    for (size_t i = 0; i < functions.count; i++) {
        struct tallied *row = &rows[frames[functions.at[i].frame]];
        row->self[side].samples += (double)functions.at[i].cost.self;
        row->total_samples[side] += (double)functions.at[i].cost.total;
    }
    free(functions.at);
}

/* Each factor's change is weighed by the other's mean, so the two parts add up exactly. */
static enum cause split_change(struct change *change)
{
    const struct cost *before = &change->costs[BEFORE], *after = &change->costs[AFTER];
    if (before->calls <= 0 || after->calls <= 0)
        return CAUSE_COST;
    long double mean_per_call =
        ((long double)before->self / before->calls + (long double)after->self / after->calls) / 2;
    long double from_calls = (long double)(after->calls - before->calls) * mean_per_call;
    if (fabsl(from_calls) < 0x1p62L && fabsl(change->amount - from_calls) < 0x1p62L) {
        change->from_calls = llroundl(from_calls);
        change->from_per_call = change->amount - change->from_calls;
    }
    long double share = change->amount ? from_calls / change->amount : 0;
    return share >= MAIN_CAUSE       ? CAUSE_CALLS
           : 1 - share >= MAIN_CAUSE ? CAUSE_PER_CALL
                                     : CAUSE_BOTH;
}

static enum cause find_cause(struct tallied *row)
{
    struct change *change = &row->change;
    const int64_t selfs[SIDE_COUNT] = {change->costs[AFTER].self, change->costs[BEFORE].self};
    change->amount = selfs[AFTER] - selfs[BEFORE];
    change->from_calls = change->from_per_call = UNKNOWN;
    if (change->present[AFTER] != change->present[BEFORE]) {
        double samples = row->total_samples[AFTER] + row->total_samples[BEFORE];
        if (samples > 0 && samples <= STANDARD_ERRORS * STANDARD_ERRORS)
            return CAUSE_NOISE; /* the other run may simply have missed it */
        return change->present[AFTER] ? CAUSE_NEW : CAUSE_GONE;
    }
    enum cause cause = split_change(change);
    return !change->amount ? CAUSE_SAME : is_noise(selfs, row->self) ? CAUSE_NOISE : cause;
}

static int compare_changes(const void *left, const void *right, void *frame_table)
{
    const struct change *a = left, *b = right;
    const struct frame *frames = frame_table;
    int sign = COMPARE(llabs(b->amount), llabs(a->amount));
    sign = sign ? sign : COMPARE(b->amount, a->amount);
    sign = sign ? sign : COMPARE(b->costs[AFTER].self, a->costs[AFTER].self);
    sign = sign ? sign : frame_compare(&frames[a->frame], &frames[b->frame]);
    return sign ? sign
                : frame_compare(&frames[frames[a->frame].thread], &frames[frames[b->frame].thread]);
}

static void find_changes(struct diff *diff)
{
    const struct pairing *pairing = &diff->pairing;
    struct frame_table *frames = &diff->pairing.profile->frames;
    struct tallied *rows = xcalloc(frames->count, sizeof *rows);
    bool has_calls[SIDE_COUNT] = {true, true};
    for (size_t i = 0; i < pairing->count; i++) {
        tally_run(rows, diff, &pairing->runs[i]);
        has_calls[pairing->runs[i].side] &= tree_has_calls(pairing->runs[i].tree);
    }
    VEC_RESERVE(diff->changes, 1);
    for (uint32_t frame = 0; frame < frames->count; frame++) {
        struct change *change = &rows[frame].change;
        if (!change->present[AFTER] && !change->present[BEFORE])
            continue;
        change->frame = frame;
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            if (!has_calls[side])
                change->costs[side].calls = UNKNOWN;
            struct cost sum = change->sums[side] = change->costs[side];
            size_t runs = change->runs[side] = pairing->counts[side];
            change->costs[side] = (struct cost){mean_of(sum.self, runs), mean_of(sum.total, runs),
                                                mean_of(sum.calls, runs)};
        }
        change->cause = find_cause(&rows[frame]);
        VEC_PUSH(diff->changes, *change);
    }
    free(rows);
    qsort_r(diff->changes.at, diff->changes.count, sizeof *diff->changes.at, compare_changes,
            frames->at);
}

static void add_doubt_of_total(struct doubt *doubt, const struct paired_run *run, long double scale)
{
    const struct tree *tree = run->tree;
    doubt->samples += run->samples ? (double)tree_total(run->samples) : 0;
    for (uint32_t node = 1; tree->costs.rounding && node < tree->nodes.count; node++) {
        if (tree_is_thread(tree, node))
            continue;
        doubt->rounding += tree->costs.rounding[node] * (double)scale;
        node = tree->nodes.last[node];
    }
}

/* A path's samples are reckoned from its share of the total. */
static bool path_is_noise(const struct diff *diff, uint32_t node,
                          const struct doubt whole[SIDE_COUNT])
{
    const struct costs *costs[SIDE_COUNT] = {&diff->pairing.tree->costs,
                                             &diff->pairing.tree->baseline};
    int64_t totals[SIDE_COUNT];
    struct doubt doubts[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        totals[side] = costs[side]->total[node];
        doubts[side] =
            (struct doubt){whole[side].samples * fraction_of(totals[side], diff->totals[side]),
                           costs[side]->rounding ? costs[side]->rounding[node] : 0};
    }
    return is_noise(totals, doubts);
}

static int compare_paths(const void *left, const void *right)
{
    const struct changed_path *a = left, *b = right;
    int sign = COMPARE(llabs(b->amount), llabs(a->amount));
    return sign ? sign : COMPARE(a->node, b->node);
}

/*
 * From the leaves up, a node is named once the change below it that no deeper node explains is
 * large.
 */
static void find_paths(struct diff *diff, const struct doubt whole[SIDE_COUNT])
{
    const struct tree *tree = diff->pairing.tree;
    int64_t largest = diff->total_is_noise ? 0 : llabs(diff_total_change(diff));
    for (size_t i = 0; i < diff->changes.count; i++)
        if (diff->changes.at[i].cause != CAUSE_NOISE)
            largest = MAX(largest, llabs(diff->changes.at[i].amount));
    if (!largest || tree_is_one_level(tree))
        return;
    long double *explained = xcalloc(tree->nodes.count, sizeof *explained);
    for (uint32_t node = tree->nodes.count - 1; node > ROOT; node--) {
        int64_t change = tree->costs.total[node] - tree->baseline.total[node];
        long double rest = change - explained[node];
        if (fabsl(rest) >= PATH_SHARE * (double)largest && fabsl(rest) <= INT64_MAX &&
            !tree_is_thread(tree, node) && !path_is_noise(diff, node, whole)) {
            VEC_PUSH(diff->paths, (struct changed_path){node, (int64_t)rest});
            explained[node] = change;
        }
        explained[tree->nodes.parent[node]] += explained[node];
    }
    free(explained);
    VEC_SORT(diff->paths, compare_paths);
    diff->paths.count = MIN(diff->paths.count, MOST_PATHS);
}

static bool check_comparable(const struct tree *after, const struct tree *before, struct diag *diag)
{
    const struct metric *a = after->metric, *b = before->metric;
    if (a->unit != b->unit)
        return diag_fail(diag,
                         "cannot compare '%s' in %s (%s) with '%s' in %s (%s): the units differ. "
                         "--metric chooses one that both have",
                         b->name, unit_name(b->unit), before->profile->source, a->name,
                         unit_name(a->unit), after->profile->source);
    return true;
}

/* A side's runs are summed on the way to their mean. */
static bool find_totals(struct diff *diff, const struct paired_run *runs, size_t count,
                        struct diag *diag)
{
    long double bounds[SIDE_COUNT] = {0};
    size_t counts[SIDE_COUNT] = {0};
    for (const struct paired_run *run = runs; run < runs + count; run++) {
        const struct costs *costs = &run->tree->costs;
        counts[run->side]++;
        bounds[run->side] += tree_total(run->tree);
        for (uint32_t node = 1; count > SIDE_COUNT && node < run->tree->nodes.count; node++)
            bounds[run->side] +=
                (long double)costs->self[node] + (costs->calls ? costs->calls[node] : 0);
        if (counts[run->side] > 1 && bounds[run->side] > 0x1p62L)
            return diag_fail(diag, "the runs of a side add up to more than 64 bits can hold");
        diff->totals[run->side] += tree_total(run->tree);
    }
    for (enum side side = 0; side < SIDE_COUNT; side++)
        diff->totals[side] = mean_of(diff->totals[side], MAX(counts[side], 1));
    return true;
}

static void note_other_metric(struct profile *profile, const struct paired_run *first,
                              const struct paired_run *run)
{
    const char *after = first->tree->metric->name, *other = run->tree->metric->name;
    if (metric_names_agree(after, other))
        return;
    char *note = xformat("The metrics have one unit but not one name: '%s' %s, '%s' after.", other,
                         run->side == BEFORE ? "before" : "after", after);
    profile_add_text(profile, &profile->notes, note);
    free(note);
}

bool diff_compare(struct diff *diff, const struct paired_run *runs, size_t count, bool normalize,
                  struct diag *diag)
{
    *diff = (struct diff){.scale = 1};
    for (size_t i = 1; i < count; i++)
        if (!check_comparable(runs->tree, runs[i].tree, diag))
            return false;
    if (!find_totals(diff, runs, count, diag))
        return false;
    if (normalize && (!diff->totals[AFTER] || !diff->totals[BEFORE]))
        return diag_fail(diag, "--normalize needs some cost on both sides");
    if (normalize) {
        diff->scale = (long double)diff->totals[AFTER] / diff->totals[BEFORE];
        diff->totals[BEFORE] = diff->totals[AFTER];
    }
    diff->pairing = pairing_of(runs, count, diff->scale);
    struct doubt whole[SIDE_COUNT] = {0};
    for (const struct paired_run *run = runs; run < runs + count; run++) {
        note_other_metric(diff->pairing.profile, runs, run);
        add_doubt_of_total(&whole[run->side], run,
                           (run->side == BEFORE ? diff->scale : 1) /
                               diff->pairing.counts[run->side]);
    }
    diff->total_is_noise = diff_total_change(diff) && is_noise(diff->totals, whole);
    find_changes(diff);
    find_paths(diff, whole);
    return true;
}

void diff_free(struct diff *diff)
{
    pairing_free(&diff->pairing);
    free(diff->changes.at);
    free(diff->paths.at);
    *diff = (struct diff){0};
}

bool diff_is_over(const struct diff *diff, int64_t growth, double percent)
{
    /* The margin keeps exactly 10% from passing 10, whatever the decimal's binary form. */
    return (long double)growth * 100 > (long double)diff->totals[BEFORE] * percent * (1 + 1e-14L);
}

bool diff_total_is_over(const struct diff *diff, double percent)
{
    return !diff->total_is_noise && diff_is_over(diff, diff_total_change(diff), percent);
}

const struct change *diff_function_over(const struct diff *diff, double percent)
{
    for (size_t i = 0; i < diff->changes.count; i++)
        if (diff->changes.at[i].cause != CAUSE_NOISE &&
            diff_is_over(diff, diff->changes.at[i].amount, percent))
            return &diff->changes.at[i];
    return NULL;
}
