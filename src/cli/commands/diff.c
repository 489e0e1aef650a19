#include "src/cli/inputs.h"
#include "src/report/on_one_profile.h"
#include "src/report/on_several_profiles.h"

static void apply_gate(struct job *job, const struct diff *diff)
{
    double percent = job->options.fail_over;
    const struct change *change = diff_function_over(diff, percent);
    bool total_is_over = diff_total_is_over(diff, percent);
    job->gate_failed = total_is_over || change;
    if (job->report.json)
        json_put_bool(job->report.json, "ok", !job->gate_failed);
    if (total_is_over)
        tell_user("--fail-over %g: the total grew by more than that", percent);
    else if (change)
        tell_user("--fail-over %g: %s grew by more than that share of the old total", percent,
                  tree_frame(diff->pairing.tree, change->frame)->name);
}

static void run(struct job *job)
{
    const struct options *options = &job->options;
    bool by_path =
        options->diff_tree || options->invert || options->depth || options->min_percent >= 0;
    struct tree_form form = job_form(job, TREE_MERGED);
    if (options->by_thread && !by_path)
        form.threads = THREADS_SPLIT;
    struct pair_of_inputs inputs;
    if (pair_open(&inputs, job, job->arguments[0], 1, form)) {
        const struct diff *diff = &inputs.comparison.diff;
        job_begin_report(job, diff->pairing.tree);
        report_verdict(&job->report, diff);
        if (by_path)
            report_tree(&job->report, diff->pairing.tree,
                        &(struct tree_request){options->invert, false, false,
                                               (size_t)options->depth, options->min_percent});
        if (!by_path || job->report.json)
            report_changes(&job->report, diff,
                           job_limit(job, report_is_for_people(&job->report) ? 20 : 0),
                           options->by_thread && !by_path);
        if (options->fail_over >= 0)
            apply_gate(job, diff);
        report_end(&job->report);
    }
    pair_close(&inputs);
}

const struct command command_diff = {
    .name = "diff",
    .bit = DIFF,
    .arguments = "BEFORE [AFTER]",
    .fewest = 1,
    .most = 2,
    .summary = "what changed between two profiles, and why",
    .details = "Each function's change in self cost has a cause: calls, per-call, both, new, gone, "
               "same, noise, or cost where there are no call counts. Noise is a change within "
               "three standard errors of the sample counts, or within the rounding of printed "
               "values.",
    .example = "proftree diff old.jfr new.jfr --fail-over 10",
    .run = run,
};
