#include "src/cli/inputs.h"
#include "src/report/on_one_profile.h"

static void warn_of_missing_columns(const struct tree *tree, const struct top_request *request)
{
    const struct metric *metric = tree->metric;
    if ((request->order == BY_CALLS || request->order == BY_PER_CALL) && !tree_has_calls(tree))
        tell_user("note: there are no call counts for %s, so the order is by self cost",
                  metric->name);
    if (request->order == BY_TOTAL && tree_lacks_total(tree))
        tell_user("note: there are no totals for %s, so the order is by self cost", metric->name);
    if ((request->order == BY_MAX || request->spread) && !metric->spreads.count)
        tell_user("note: the file does not time single calls for %s", metric->name);
    if (request->frame_types && !metric->frame_types.count)
        tell_user("note: there are no frame types for %s; the sample counts of JFR have them",
                  metric->name);
}

static void run(struct job *job)
{
    const struct options *options = &job->options;
    struct top_request request = {options->order, job_limit(job, 20), options->by_thread,
                                  options->spread, options->frame_types};
    enum depth depth = inputs_depth_for_functions(options);
    struct dimensions *needs = &job->loader.reading.dimensions;
    needs->without_order = depth == DEPTH_FUNCTIONS && !dimensions_any(*needs);
    needs->without_spreads =
        report_is_for_people(&job->report) && !request.spread && request.order != BY_MAX;
    struct subject subject;
    if (subject_open(&subject, job, 0, TREE_OF_FUNCTIONS, depth)) {
        warn_of_missing_columns(subject.tree, &request);
        job_begin_report(job, subject.tree);
        report_top(&job->report, subject.tree, &request);
    }
    subject_close(&subject, job);
}

const struct command command_top = {
    .name = "top",
    .bit = TOP,
    .arguments = "INPUT...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "functions by self cost, total, calls or cost per call",
    .details = "A function's total counts each stack once, however often the function recurs on "
               "it. It shows 20 unless --limit says otherwise.",
    .example = "proftree top calltree.xml --sort per-call --limit 10",
    .run = run,
};
