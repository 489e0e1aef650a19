#include "src/cli/inputs.h"
#include "src/report/on_several_profiles.h"

struct survey {
    struct job *job;
    struct history history;
    const struct metric *metric;
    struct selected matches; /* only `matched` is used: what matched in any profile */
};

static void survey_profile(struct survey *survey, struct profile *profile)
{
    struct job *job = survey->job;
    struct selection selection = job->options.selection;
    uint32_t index = profile_find_metric(profile, survey->metric->name);
    if (index == NO_ID || profile->metrics.at[index].unit != survey->metric->unit) {
        history_add(&survey->history, profile, NULL, NULL);
        return;
    }
    struct selected selected;
    bool *chosen = NULL;
    selection.metric = survey->metric->name;
    struct study *study = study_new(profile);
    if (selection_apply(&selection, study, job_form(job, TREE_OF_FUNCTIONS), &selected,
                        &job->diag) &&
        (chosen = frames_matching(selected.tree, job->arguments[0], false, &job->diag))) {
        history_add(&survey->history, profile, selected.tree, chosen);
        for (size_t step = 0; step < selection_steps(&selection); step++)
            survey->matches.matched[step] |= selected.matched[step];
    }
    free(chosen);
    selected_free(&selected);
    study_free(study);
}

/* The newest profile that has the metric asked for, or the newest of all. */
static struct profile *find_reference(struct job *job, struct store *store,
                                      const stored_list *stored)
{
    const char *metric = job->options.selection.metric;
    for (size_t i = stored->count; metric && i-- > 0 && !job->diag.failed;) {
        struct profile *header = store_load(store, stored->at[i].name, DEPTH_HEADER);
        if (header && profile_find_metric(header, metric) != NO_ID)
            return header;
        profile_free(header);
    }
    return store_load(store, NULL, DEPTH_HEADER);
}

static void survey_database(struct survey *survey, struct store *store, const stored_list *stored)
{
    struct job *job = survey->job;
    for (size_t i = 0; i < stored->count && !job->diag.failed; i++) {
        struct profile *profile =
            load_stored(&job->loader, store, stored->at[i].name,
                        inputs_depth_for_functions(&job->options), &job->diag);
        if (profile)
            survey_profile(survey, profile);
        profile_free(profile);
    }
    history_finish(&survey->history);
    if (selection_check(&job->options.selection, &survey->matches, 1, &job->diag) &&
        !survey->history.series.count)
        diag_fail(&job->diag, "'%s' matches no function with any cost in '%s'", job->arguments[0],
                  survey->metric->name);
    if (!job->diag.failed) {
        report_begin(&job->report);
        report_history(&job->report, &survey->history, survey->metric,
                       job_limit(job, report_is_for_people(&job->report) ? 3 : 0));
        report_end(&job->report);
    }
}

static void run(struct job *job)
{
    struct store *store = store_open(job->arguments[1], STORE_READ, &job->diag);
    if (!store)
        return;
    stored_list stored = store_list(store);
    struct profile *reference = find_reference(job, store, &stored);
    uint32_t metric =
        reference ? selection_metric(reference, job->options.selection.metric, &job->diag) : NO_ID;
    if (metric != NO_ID) {
        struct survey survey = {
            job,
            history_new(),
            &reference->metrics.at[metric],
            {.matched = xcalloc(selection_steps(&job->options.selection), sizeof(bool))}};
        survey_database(&survey, store, &stored);
        selected_free(&survey.matches);
        history_free(&survey.history);
    }
    profile_free(reference);
    stored_list_free(&stored);
    store_close(store);
}

const struct command command_history = {
    .name = "history",
    .bit = HISTORY,
    .arguments = "REGEX DATABASE",
    .fewest = 2,
    .most = 2,
    .summary = "a function's cost over the stored profiles, oldest first",
    .details = "The sparkline and the change follow the function's total, in the newest profile's "
               "primary metric unless --metric says otherwise. Text shows the 3 heaviest matches "
               "unless --limit says otherwise. With three profiles or more, sampled or timed by a "
               "clock, it names the clearest change beyond noise.",
    .example = "proftree history 'Parser\\.parse$' runs.db",
    .run = run,
};
