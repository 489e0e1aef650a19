/* Rules on how cost was sampled: scattered, interpreted and few-samples. */
#include <math.h>

#include "src/analysis/findings/finder.h"

enum { ENOUGH_SAMPLES = 100 };

/* Whether one other function answers for over a third of its self. */
static bool has_one_cause(const struct finder *finder, const struct function *function)
{
    const struct tree *tree = finder->shown.tree;
    bool *its = xmalloc(tree->nodes.count, sizeof *its);
    for (uint32_t node = 0; node < tree->nodes.count; node++)
        its[node] = tree->nodes.frame[node] == function->frame;
    struct blame blame = blame_for((struct part){&finder->shown, its, NULL});
    free(its);
    return blame.frame != function->frame && blame.cost > function->cost.self / 3;
}

/*
 * A path's total is used, not its self, so that the levels of a recursion count as one place. A
 * function in which every stack ends, such as malloc, is just where the profiler was hooked in.
 */
static void find_scattered(struct finder *finder, const struct function *function)
{
    if (tree_is_one_level(finder->tree) || finder->tree->metric->fidelity == FIDELITY_ESTIMATED ||
        !is_at_least(finder, function->cost.self, HOT_PERCENT) ||
        is_at_least(finder, function->cost.self, 99))
        return;
    int64_t heaviest = 0;
    for (size_t i = 0; i < finder->branches.count; i++) {
        struct branch branch = outline_branch(finder->outline, finder->branches.at[i]);
        if (branch.frame == function->frame)
            heaviest = MAX(heaviest, branch.cost.total);
    }
    if (heaviest > function->cost.self / 3 || has_one_cause(finder, function))
        return;
    finder_add(finder, "scattered", function->frame, share(finder, function->cost.self),
               xformat("%s takes %s%s of %s itself, but %s %s on any one path.",
                       name_of(finder, function->frame),
                       function->flags & NODE_SELF_GUESSED ? "~" : "",
                       format_percent(share(finder, function->cost.self)).text, whole_name(finder),
                       heaviest ? "at most" : "under",
                       format_percent(heaviest ? share(finder, heaviest) : 0.01).text));
}

static void find_interpreted(struct finder *finder, const struct function *function)
{
    int64_t by_type[FRAME_TYPE_COUNT];
    if (!is_at_least(finder, function->cost.self, NOTABLE_PERCENT) ||
        !function_frame_types(finder->tree, function, by_type) ||
        by_type[TYPE_INTERPRETED] <= function->cost.self / 2 ||
        samples_in(finder->tree, (double)by_type[TYPE_INTERPRETED]) < ENOUGH_SAMPLES_OF_ONE)
        return;
    finder_add(
        finder, "interpreted", function->frame, share(finder, by_type[TYPE_INTERPRETED]),
        xformat("%s takes %s of %s, and ran interpreted, not compiled, in %s of its samples.",
                name_of(finder, function->frame),
                format_percent(share(finder, function->cost.self)).text, whole_name(finder),
                format_percent(fraction_of(by_type[TYPE_INTERPRETED], function->cost.self)).text));
}

static void find_few_samples(struct finder *finder)
{
    double samples = round(samples_in(finder->tree, (double)tree_total(finder->tree)));
    if (samples >= 1 && samples < ENOUGH_SAMPLES)
        finder_add(
            finder, "few-samples", NO_ID, 1.001, /* before all that it puts in doubt */
            xformat("With only %.0f sample%s, a share can be off by %.0f percentage points; %s.",
                    samples, samples == 1 ? "" : "s", 98 / sqrt(samples),
                    count_dumps(finder->tree->profile) ||
                            strcmp(finder->tree->metric->name, "goroutine") == 0
                        ? "take more dumps"
                        : "record for longer"));
}

void find_in_samples(struct finder *finder)
{
    find_few_samples(finder);
    for (size_t i = 0; i < finder->functions->count; i++) {
        const struct function *function = &finder->functions->at[i];
        if (tree_frame(finder->tree, function->frame)->kind == FRAME_FUNCTION) {
            find_scattered(finder, function);
            find_interpreted(finder, function);
        }
    }
}
