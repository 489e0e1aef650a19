#include "src/cli/inputs.h"
#include "src/load/runs.h"
#include "src/report/on_several_profiles.h"

static bool read_budget(struct budget *budget, const char *path, struct diag *diag)
{
    diag->source = path;
    struct input *in = input_open(path, NULL, NULL, diag);
    struct str line;
    if (in && input_next_file(in))
        while (input_line(in, &line))
            budget_add_line(budget, line, diag);
    input_close(in);
    diag_leave_place(diag);
    if (!budget->rules.count)
        diag_fail(diag, "it has no rules");
    diag->source = NULL;
    return !diag->failed;
}

static void judge(struct job *job, const struct budget *budget, const struct tree *tree,
                  const struct diff *diff)
{
    job->diag.source = job->options.budget;
    verdict_list verdicts = budget_check(budget, tree, diff, &job->diag);
    if (!job->diag.failed) {
        job_begin_report(job, tree);
        if (diff && job->report.json)
            json_put_run_counts(job->report.json, diff);
        report_budget(&job->report, tree, &verdicts);
        report_end(&job->report);
    }
    for (size_t i = 0; i < verdicts.count; i++)
        job->gate_failed |= verdicts.at[i].broken;
    free(verdicts.at);
}

/* A baseline that stands for runs makes runs of the inputs too, which are otherwise merged. */
static bool open_sides(struct pair_of_inputs *inputs, struct job *job)
{
    const struct options *options = &job->options;
    struct tree_form form = job_form(job, TREE_OF_FUNCTIONS);
    if (!options->baseline)
        return pair_open_runs(inputs, job, options->runs, form);
    struct folder_listing runs = {0};
    if (load_list_runs(&job->loader, options->baseline, (size_t)options->last, &runs, &job->diag)) {
        const text_list words[] = {
            [AFTER] = {.at = job->arguments, .count = job->argument_count},
            [BEFORE] = {.at = (const char **)runs.paths.at, .count = runs.paths.count}};
        if (strcmp(runs.paths.at[0], options->baseline) == 0)
            pair_open(inputs, job, options->baseline, 0, form);
        else
            pair_open_runs(inputs, job, words, form);
    }
    folder_listing_free(&runs);
    return !job->diag.failed;
}

static void run(struct job *job)
{
    const struct options *options = &job->options;
    struct budget budget = {0};
    if (!options->budget) {
        diag_fail(&job->diag, "check needs --budget FILE");
    } else if (read_budget(&budget, options->budget, &job->diag) &&
               (options->baseline || options->runs[BEFORE].count)) {
        struct pair_of_inputs inputs = {0};
        if (open_sides(&inputs, job))
            judge(job, &budget, inputs.comparison.diff.pairing.tree, &inputs.comparison.diff);
        pair_close(&inputs);
    } else if (!job->diag.failed) {
        struct subject subject;
        if (subject_open(&subject, job, 0, TREE_OF_FUNCTIONS, inputs_depth_for_functions(options)))
            judge(job, &budget, subject.tree, NULL);
        subject_close(&subject, job);
    }
    budget_free(&budget);
}

const struct command command_check = {
    .name = "check",
    .bit = CHECK,
    .arguments = "INPUT... --budget FILE",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "hold a profile to a budget; exit 1 if a rule is broken",
    .details = "A rule is a line 'REGEX self|total|calls|per-call <= LIMIT', and # starts a "
               "comment. LIMIT is like 700ms, 2MB, 1000, 20% (of the profile) or +5% (over "
               "--baseline). Every function that matches must keep the limit. A pattern that "
               "matches nothing is an error.\n"
               "A baseline that is a folder or DATABASE:KEY=VALUE stands for several runs, and "
               "each input is then a run too, as with --before and --after. Their means are "
               "checked, and a limit with + is broken only beyond the noise between them.",
    .example = "proftree check new.jfr --budget perf.budget --baseline old.jfr --markdown",
    .run = run,
};
