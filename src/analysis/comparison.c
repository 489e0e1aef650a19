#include "src/analysis/comparison.h"

static const char *shared_metric(struct profile *const profiles[SIDE_COUNT])
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const char *name = profiles[side]->metrics.at[profiles[side]->primary].name;
        if (profile_find_metric(profiles[side == AFTER ? BEFORE : AFTER], name) != NO_ID)
            return name;
    }
    /* Within one format, another name is another event, so one that both have is the better. */
    const struct profile *after = profiles[AFTER], *before = profiles[BEFORE];
    for (uint32_t i = 0; i < after->metrics.count && !strcmp(after->format, before->format); i++) {
        const struct metric *metric = &after->metrics.at[i];
        if (metric->samples != i && metric->unit == after->metrics.at[after->primary].unit &&
            profile_find_metric(before, metric->name) != NO_ID)
            return metric->name;
    }
    return NULL;
}

static struct diff_side select_side(struct comparison *comparison, enum side side,
                                    const struct profile *profile, struct selection selection,
                                    struct tree_form form, struct diag *diag)
{
    struct study *study = comparison->studies[side] = study_new(profile);
    if (diag->failed || !selection_apply(&selection, study, form, &comparison->sides[side], diag))
        return (struct diff_side){0};
    const struct tree *tree = comparison->sides[side].tree;
    if (tree->metric->samples == NO_ID)
        return (struct diff_side){tree, NULL};
    const struct metric *samples = &profile->metrics.at[tree->metric->samples];
    if (samples == tree->metric)
        return (struct diff_side){tree, tree};
    selection.metric = samples->name;
    selection_apply(
        &selection, study,
        (struct tree_form){.threads = form.threads, .graph = GRAPH_KEPT, .any_order = true},
        &comparison->samples[side], diag);
    return (struct diff_side){tree, comparison->samples[side].tree};
}

bool comparison_make(struct comparison *comparison, struct profile *const profiles[SIDE_COUNT],
                     const struct selection *selection, struct tree_form form, bool normalize,
                     struct diag *diag)
{
    struct selection chosen = *selection;
    struct diff_side sides[SIDE_COUNT];
    *comparison = (struct comparison){0};
    chosen.metric = chosen.metric ? chosen.metric : shared_metric(profiles);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        sides[side] = select_side(comparison, side, profiles[side], chosen, form, diag);
    return !diag->failed && selection_check(selection, comparison->sides, SIDE_COUNT, diag) &&
           diff_compare(&comparison->diff, sides, normalize, diag);
}

void comparison_free(struct comparison *comparison)
{
    diff_free(&comparison->diff);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        selected_free(&comparison->sides[side]);
        selected_free(&comparison->samples[side]);
        study_free(comparison->studies[side]);
        comparison->studies[side] = NULL;
    }
}
