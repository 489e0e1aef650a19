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

static struct paired_run select_run(struct comparison *comparison, size_t i,
                                    const struct profile *profile, struct selection selection,
                                    struct tree_form form, struct diag *diag)
{
    struct study *study = comparison->studies[i] = study_new(profile);
    if (diag->failed || !selection_apply(&selection, study, form, &comparison->sides[i], diag))
        return (struct paired_run){0};
    const struct tree *tree = comparison->sides[i].tree;
    if (tree->metric->samples == NO_ID)
        return (struct paired_run){.tree = tree};
    const struct metric *samples = &profile->metrics.at[tree->metric->samples];
    if (samples == tree->metric)
        return (struct paired_run){.tree = tree, .samples = tree};
    selection.metric = samples->name;
    selection_apply(
        &selection, study,
        (struct tree_form){.threads = form.threads, .graph = GRAPH_KEPT, .any_order = true},
        &comparison->samples[i], diag);
    return (struct paired_run){.tree = tree, .samples = comparison->samples[i].tree};
}

bool comparison_of_runs(struct comparison *comparison, struct profile *const *profiles,
                        const size_t counts[SIDE_COUNT], const struct selection *selection,
                        struct tree_form form, bool normalize, struct diag *diag)
{
    size_t count = counts[AFTER] + counts[BEFORE];
    struct selection chosen = *selection;
    struct paired_run *runs = xmalloc(count, sizeof *runs);
    *comparison = (struct comparison){.count = count,
                                      .studies = xcalloc(count, sizeof(struct study *)),
                                      .sides = xcalloc(count, sizeof(struct selected)),
                                      .samples = xcalloc(count, sizeof(struct selected))};
    if (!chosen.metric)
        chosen.metric = shared_metric((struct profile *[]){profiles[0], profiles[count - 1]});
    for (size_t i = 0; i < count; i++) {
        runs[i] = select_run(comparison, i, profiles[i], chosen, form, diag);
        runs[i].side = i < counts[AFTER] ? AFTER : BEFORE;
    }
    bool made = !diag->failed && selection_check(selection, comparison->sides, count, diag) &&
                diff_compare(&comparison->diff, runs, count, normalize, diag);
    free(runs);
    return made;
}

bool comparison_make(struct comparison *comparison, struct profile *const profiles[SIDE_COUNT],
                     const struct selection *selection, struct tree_form form, bool normalize,
                     struct diag *diag)
{
    return comparison_of_runs(comparison, profiles, (size_t[]){1, 1}, selection, form, normalize,
                              diag);
}

void comparison_free(struct comparison *comparison)
{
    diff_free(&comparison->diff);
    for (size_t i = 0; i < comparison->count; i++) {
        selected_free(&comparison->sides[i]);
        selected_free(&comparison->samples[i]);
        study_free(comparison->studies[i]);
    }
    free(comparison->studies);
    free(comparison->sides);
    free(comparison->samples);
    *comparison = (struct comparison){0};
}
