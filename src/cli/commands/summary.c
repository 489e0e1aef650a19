#include "src/cli/inputs.h"
#include "src/report/on_one_profile.h"

static void run(struct job *job)
{
    struct subject subject;
    if (subject_open(&subject, job, 0, TREE_ANY_ORDER, DEPTH_TREE)) {
        job_begin_report(job, subject.tree);
        report_summary(&job->report, subject.tree, &job->options.selection, job->options.by_thread);
    }
    subject_close(&subject, job);
}

const struct command command_summary = {
    .name = "summary",
    .bit = SUMMARY,
    .arguments = "INPUT...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "about one screen on where the cost goes, fit for a ticket",
    .details = "It gives what stands out, the heavy branches down to your own code, the functions "
               "with the most "
               "self cost, the costliest and most frequent calls, and any caveats.",
    .example = "proftree summary recording.jfr --markdown",
    .needs =
        {.lines = true, .times = true, .labels = true, .slow_calls = true, .without_calls = true},
    .run = run,
};
