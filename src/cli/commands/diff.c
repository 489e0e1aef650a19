#include "src/cli/inputs.h"
#include "src/report/on_one_profile.h"
#include "src/report/on_several_profiles.h"

enum { USUAL_MARGIN = 5 }; /* percent, for a verdict with no --fail-over */

static void apply_plain_gate(struct job *job, const struct diff *diff)
{
    double percent = job->options.fail_over;
    const struct change *change = diff_function_over(diff, percent);
    bool total_is_over = diff_total_is_over(diff, percent);
    job->gate_failed = total_is_over || change;
    char *text = total_is_over ? xstrdup("the total grew by more than that")
                 : change      ? xformat("%s grew by more than that share of the old total",
                                         tree_frame(diff->pairing.tree, change->frame)->name)
                               : NULL;
    report_gap(&job->report);
    report_sentence(&job->report, TONE_STRONG, "--fail-over %g %s%s.", percent,
                    text ? "fails: " : "passes", text ? text : "");
    if (text)
        tell_user("--fail-over %g: %s", percent, text);
    free(text);
}

static void apply_gate(struct job *job, const struct gate *gate)
{
    char *text = describe_ruling(gate);
    job->gate_failed = job->options.fail_over >= 0 && gate->ruling == RULING_REGRESSED;
    if (job->gate_failed)
        tell_user("--fail-over %g: %s", gate->percent, text);
    else if (job->report.style == STYLE_CSV) /* which has no place for it */
        tell_user("verdict: %s", text);
    free(text);
}

static bool is_by_path(const struct options *options)
{
    return options->diff_tree || options->invert || options->depth || options->min_percent >= 0;
}

/* `gate` is NULL for two plain inputs. */
static void write_report(struct job *job, const struct diff *diff, const struct gate *gate)
{
    const struct options *options = &job->options;
    struct report *report = &job->report;
    const struct tree *tree = diff->pairing.tree;
    bool by_path = is_by_path(options), by_total = options->order == BY_TOTAL;
    if (by_total && tree_lacks_total(tree))
        tell_user("note: there are no totals for %s, so the order is by self cost",
                  tree->metric->name);
    job_begin_report(job, tree);
    report_gate(report, diff, gate);
    if (gate && !options->normalize) {
        if (diff->paths.count)
            report_heading(report, "Paths that changed most, as measured");
        else
            report_gap(report);
        report_causes(report, diff);
    } else {
        report_verdict(report, diff);
    }
    if (by_path)
        report_tree(report, tree,
                    &(struct tree_request){options->invert, false, false, (size_t)options->depth,
                                           options->min_percent});
    if (!by_path || report->json)
        (by_total && !tree_lacks_total(tree) ? report_total_changes : report_changes)(
            report, diff, job_limit(job, report_is_for_people(report) ? 20 : 0),
            options->by_thread && !by_path);
    if (gate)
        apply_gate(job, gate);
    else if (options->fail_over >= 0)
        apply_plain_gate(job, diff);
    if (options->fail_over >= 0 && report->json)
        json_put_bool(report->json, "ok", !job->gate_failed);
    if (!gate && metric_may_vary(diff->pairing.runs->tree->metric))
        report_sentence(
            report, TONE_FAINT,
            "A busy machine moves costs by more than two profiles can show. For a verdict "
            "that allows for that, use diff --before RUN... --after RUN...");
    report_end(report);
}

static void run(struct job *job)
{
    const struct options *options = &job->options;
    struct tree_form form = job_form(job, TREE_MERGED);
    if (options->by_thread && !is_by_path(options))
        form.threads = THREADS_SPLIT;
    struct pair_of_inputs inputs = {0};
    struct gate gate = {0};
    if (options->order > BY_TOTAL) {
        diag_fail(&job->diag, "diff sorts by self or total, not by %s",
                  function_order_name(options->order));
    } else if (options->runs[AFTER].count) {
        job->loader.reading.dimensions.lines = true;
        if (pair_open_runs(&inputs, job, options->runs, form) &&
            gate_judge(&gate, &inputs.comparison, &options->selection,
                       options->fail_over >= 0 ? options->fail_over : USUAL_MARGIN,
                       options->normalize, &job->diag))
            write_report(job, &inputs.comparison.diff, &gate);
    } else if (pair_open(&inputs, job, job->arguments[0], 1, form)) {
        write_report(job, &inputs.comparison.diff, NULL);
    }
    gate_free(&gate);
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
               "values. BEFORE alone is a pasted text that holds both profiles.\n"
               "With --before INPUT... --after INPUT... in place of BEFORE and AFTER, each input "
               "is one run, and so is each profile of a folder. "
               "Noise is then measured between the runs, and the report gives a verdict: "
               "regressed, improved, unchanged or inconclusive. Only the first fails --fail-over. "
               "Use this form in CI, with four runs a side or more.",
    .example = "proftree diff --before old/*.jfr --after new/*.jfr --fail-over 5",
    .run = run,
};
