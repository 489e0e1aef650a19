#include "src/cli/inputs.h"
#include "src/report/on_pieces.h"

static void run(struct job *job)
{
    const struct options *options = &job->options;
    struct timeline_request request = {(size_t)options->bins,
                                       job_limit(job, report_is_for_people(&job->report) ? 32 : 0),
                                       options->by_thread, options->selection.by_label};
    struct subject subject = {0};
    if (request.by_thread && request.by_label)
        diag_fail(&job->diag, "the rows are either --by-thread or --by-label, not both");
    else if (subject_open(&subject, job, 0, TREE_WITH_PIECES, DEPTH_PIECES) &&
             subject_has(&subject, job, NEED_TIMES)) {
        job_begin_report(job, subject.tree);
        report_timeline(&job->report, subject.tree, &request);
    }
    subject_close(&subject, job);
}

const struct command command_timeline = {
    .name = "timeline",
    .bit = TIMELINE,
    .arguments = "INPUT...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "cost over time, with the leading functions, and its phases",
    .details = "--focus X shows when X ran. --by-thread gives a row to each thread or rank, and "
               "--by-label to each value. --from and --until zoom in.",
    .example = "proftree timeline recording.jfr --focus 'Cache\\.rebuild'",
    .needs = {.times = true, .without_calls = true, .without_spreads = true},
    .run = run,
};
