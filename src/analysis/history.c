#include "src/analysis/history.h"

#include <math.h>

struct history history_new(void)
{
    return (struct history){.texts = profile_new()};
}

static const char *keep(struct history *history, const char *text)
{
    return profile_text(history->texts, str_of(text));
}

static void add_capped(int64_t *sum, int64_t value, int64_t cap)
{
    if (value != UNKNOWN)
        *sum = *sum == UNKNOWN ? value : MAX(value, (int64_t)MIN((__int128)*sum + value, cap));
}

static void add_function(struct history *history, const struct tree *tree,
                         const struct function *function)
{
    const struct frame *frame = tree_frame(tree, function->frame);
    char *name = frame->thread
                     ? xformat("%s on %s", frame->name, tree_frame(tree, frame->thread)->name)
                     : xstrdup(frame->name);
    uint32_t id = intern(&history->names, str_of(name));
    free(name);
    VEC_EXTEND(history->series, (size_t)id + 1);
    struct history_series *series = &history->series.at[id];
    series->name = history->names.keys.at[id].ptr;
    VEC_EXTEND(series->points, history->runs.count);
    struct history_point *point = &VEC_LAST(series->points);
    if (!point->present)
        *point = (struct history_point){{UNKNOWN, UNKNOWN, UNKNOWN}, 0, true};
    point->flags |= function->flags;
    add_capped(&point->cost.self, function->cost.self, INT64_MAX);
    add_capped(&point->cost.total, function->cost.total, tree_total(tree));
    add_capped(&point->cost.calls, function->cost.calls, INT64_MAX);
    series->peak = MAX(series->peak, history_value(point));
}

static double grain_in(const struct tree *tree)
{
    const struct metric *metric = tree->metric;
    if (metric->samples == NO_ID)
        return 0;
    const struct metric *samples = &tree->profile->metrics.at[metric->samples];
    return samples == metric ? grain_of(tree, tree)
                             : fraction_of(metric->costs.total[ROOT], samples->costs.total[ROOT]);
}

void history_add(struct history *history, const struct profile *profile, const struct tree *tree,
                 const bool *chosen)
{
    struct history_run run = {keep(history, profile->name),
                              {0},
                              tree ? tree_total(tree) : UNKNOWN,
                              tree && tree_has_calls(tree),
                              tree ? grain_in(tree) : 0};
    history->is_sampled |= tree && metric_is_sampled(tree->metric);
    history->may_vary |= tree && metric_may_vary(tree->metric);
    for (size_t i = 0; i < profile->tags.count; i++)
        VEC_PUSH(run.tags, (struct pair){keep(history, profile->tags.at[i].key),
                                         keep(history, profile->tags.at[i].value)});
    VEC_PUSH(history->runs, run);
    function_list functions = tree ? functions_of(tree) : (function_list){0};
    for (size_t i = 0; i < functions.count; i++)
        if (chosen[functions.at[i].frame])
            add_function(history, tree, &functions.at[i]);
    free(functions.at);
}

int64_t history_value(const struct history_point *point)
{
    return point->cost.total == UNKNOWN ? point->cost.self : point->cost.total;
}

int64_t history_step(const struct history_series *series, size_t run)
{
    int64_t value = history_value(&series->points.at[run]);
    while (value != UNKNOWN && run-- > 0)
        if (history_value(&series->points.at[run]) != UNKNOWN)
            return value - history_value(&series->points.at[run]);
    return UNKNOWN;
}

static int compare_series(const void *left, const void *right)
{
    const struct history_series *a = left, *b = right;
    return a->peak != b->peak ? COMPARE(b->peak, a->peak) : strcmp(a->name, b->name);
}

/* Each place in the series is tried, with the nearest runs on either side of it. */
static void find_shift(const struct history *history, struct history_series *series,
                       const size_t *known, size_t count)
{
    enum { MOST_A_SIDE = 8 };
    double risk = RISK_OF_ANY / 2 / (double)(count - 1) / (double)history->series.count,
           clearest = 0;
    for (size_t split = 1; split < count; split++) {
        const size_t counts[] = {
            [AFTER] = MIN(count - split, MOST_A_SIDE), [BEFORE] = MIN(split, MOST_A_SIDE)};
        struct reading readings[SIDE_COUNT * MOST_A_SIDE];
        for (size_t i = 0; i < counts[AFTER] + counts[BEFORE]; i++) {
            size_t at = known[split + counts[AFTER] - 1 - i];
            const struct history_run *run = &history->runs.at[at];
            double part = (double)history_value(&series->points.at[at]);
            readings[i] = (struct reading){part, fmax((double)run->total - part, 0), run->grain};
        }
        struct growth growth = growth_of(readings, counts, false, risk, 0);
        if (growth.is_real && fabs(effect_strength(&growth.effect)) > clearest) {
            clearest = fabs(effect_strength(&growth.effect));
            series->shift = growth;
            series->shift_run = known[split];
        }
    }
}

/* No clock gives one total twice in a row, so a series that does is exact. */
static void find_shifts(struct history *history)
{
    VEC(size_t) known = {0};
    bool repeats = false;
    for (size_t run = 0; run < history->runs.count; run++) {
        int64_t total = history->runs.at[run].total;
        repeats |= known.count && total == history->runs.at[VEC_LAST(known)].total;
        if (total > 0)
            VEC_PUSH(known, run);
    }
    history->is_tested =
        known.count > SIDE_COUNT && (history->is_sampled || (history->may_vary && !repeats));
    for (size_t i = 0; history->is_tested && i < history->series.count; i++)
        find_shift(history, &history->series.at[i], known.at, known.count);
    free(known.at);
}

void history_finish(struct history *history)
{
    for (size_t i = 0; i < history->series.count; i++) {
        struct history_series *series = &history->series.at[i];
        int64_t largest = 0;
        VEC_EXTEND(series->points, history->runs.count);
        for (size_t run = 0; run < history->runs.count; run++) {
            struct history_point *point = &series->points.at[run];
            if (history->runs.at[run].total == UNKNOWN)
                point->cost.self = point->cost.total = UNKNOWN;
            if (!point->present && !history->runs.at[run].has_calls)
                point->cost.calls = UNKNOWN;
            int64_t step = history_step(series, run);
            if (step != UNKNOWN && llabs(step) > largest) {
                largest = llabs(step);
                series->largest_step = run;
            }
        }
    }
    find_shifts(history);
    VEC_SORT(history->series, compare_series);
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->runs.count; i++)
        free(history->runs.at[i].tags.at);
    for (size_t i = 0; i < history->series.count; i++)
        free(history->series.at[i].points.at);
    free(history->runs.at);
    free(history->series.at);
    interner_free(&history->names);
    profile_free(history->texts);
}
